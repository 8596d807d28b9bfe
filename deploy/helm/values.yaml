# docs/kubernetes.md has an example. Required: image.repository, kafka.brokers, lakes and
# secrets.apiToken.

image:
  # Where you pushed the image that the project's Dockerfile builds.
  repository: ""
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

kafka:
  # HOST:PORT, or several with commas.
  brokers: ""
  topicPrefix: windrow.
  # Of each new topic, and so the most executors that can work at once.
  partitions: 12

# The folders or URIs under which the tables lie. No service opens anything else.
lakes: []
# The services report on every table, and write to none. Ingest workers still write.
observe: false

# Any of docs/settings.md, as KEY: VALUE. Running pods take up a change.
settings: {}
# Whole properties files, such as Hudi writers' own, as NAME.properties: TEXT. `settings` overrides them.
settingsFiles: {}

# The names of Secrets that you create. The chart holds no secret itself.
secrets:
  # Has the key `token`, which the console and the API ask for.
  apiToken: ""
  # Has the key `kafka.properties`, and any stores that it names under /etc/windrow/kafka.
  kafka: ""
  # Has the keys that sign the audit log. Only the timeline service gets it.
  signing: ""
  # Which of that Secret's keys to use. The first signs, and all check.
  signingKeys: [audit.key]

# Hudi's table service manager protocol, which has no authentication.
manager:
  enabled: false
  # The peers of a NetworkPolicy that may call it. Empty makes no policy.
  allowFrom: []

# Each workload also takes javaOptions, nodeSelector, tolerations and affinity.
# The heap is half of the memory limit, unless javaOptions says otherwise.
timelineService:
  replicas: 1
  resources:
    requests: {cpu: 500m, memory: 2Gi}
    limits: {memory: 2Gi}

planner:
  replicas: 1
  resources:
    requests: {cpu: 250m, memory: 2Gi}
    limits: {memory: 2Gi}

committer:
  replicas: 1
  resources:
    requests: {cpu: 250m, memory: 2Gi}
    limits: {memory: 2Gi}

executor:
  # Ignored with autoscaling.
  replicas: 2
  resources:
    requests: {cpu: "2", memory: 4Gi}
    limits: {memory: 4Gi}

# Scales the executors by the lag of the tasks topic. It needs KEDA in the cluster.
autoscaling:
  enabled: false
  minReplicas: 1
  maxReplicas: 12
  tasksPerExecutor: 2
  scaleDownAfterSeconds: 600
  # The name of a TriggerAuthentication of yours, if Kafka asks for a login or TLS.
  authentication: ""

# Workers that each write a topic into a table, as NAME: {topic, table}. Each also takes format,
# settings of its own, and whatever another workload takes.
ingest: {}
ingestDefaults:
  replicas: 1
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 2Gi}

# The rest applies to every pod.
serviceAccount:
  # An account of yours. Empty creates one.
  name: ""
  annotations: {}
podAnnotations: {}
env: []
envFrom: []
# A lake on a shared disk goes here.
volumes: []
volumeMounts: []
# The size of /tmp, to which sorts spill.
scratchSize: 20Gi

# There is no fsGroup, because Kubernetes would give every file of a mounted lake to that group.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
