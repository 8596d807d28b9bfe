# Kafka, the four services and a demo writer, on one shared volume.
#   docker compose up --build --scale executor=3
# The console is at http://127.0.0.1:8080, and `docker compose logs setup` shows its token.
name: windrow

x-windrow: &windrow
  build: .
  init: true
  volumes:
    - tables:/data
    - settings:/etc/windrow

x-service: &service
  <<: *windrow
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    kafka: {condition: service_healthy}
    setup: {condition: service_completed_successfully}
  environment:
    JAVA_OPTS: -Xmx1g
    WINDROW_TABLE_ROOTS: /data
    WINDROW_SERVICES: cluster,compact,clean,archive
    WINDROW_HTTP_HOST: 0.0.0.0
    WINDROW_HTTP_PORT: "8080"
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/ready"]
    interval: 10s
    timeout: 5s
    start_period: 60s

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    volumes:
      - events:/var/lib/kafka/data
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: PLAINTEXT://0.0.0.0:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:9092"]
      interval: 10s
      timeout: 15s
      start_period: 60s

  setup:
    <<: *windrow
    entrypoint: [/opt/windrow/deploy/demo]
    command: [setup, /data/trips, /etc/windrow/windrow.properties]

  timeline-service:
    <<: *service
    command: [timeline-service, --table, /data/trips, --kafka, "kafka:9092", --config, /etc/windrow/windrow.properties]
    ports:
      - 127.0.0.1:8080:8080

  planner:
    <<: *service
    command: [planner, --kafka, "kafka:9092", --config, /etc/windrow/windrow.properties]

  executor:
    <<: *service
    command: [executor, --kafka, "kafka:9092", --config, /etc/windrow/windrow.properties]

  committer:
    <<: *service
    command: [committer, --kafka, "kafka:9092", --config, /etc/windrow/windrow.properties]

  writer:
    <<: *windrow
    restart: unless-stopped
    depends_on:
      timeline-service: {condition: service_healthy}
    environment:
      JAVA_OPTS: -Xmx256m -XX:TieredStopAtLevel=1
    entrypoint: [/opt/windrow/deploy/demo]
    command: [write, /data/trips, --kafka, "kafka:9092"]

volumes:
  events:
  tables:
  settings:
