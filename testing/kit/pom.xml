<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.windrow</groupId>
    <artifactId>windrow</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>windrow-test-kit</artifactId>
  <description>Tables, a clock and faults for the tests of other modules.</description>

  <dependencies>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-events</artifactId>
    </dependency>
    <!-- Change events are made by Debezium's and Kafka Connect's own classes. -->
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-core</artifactId>
      <version>3.4.3.Final</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>connect-json</artifactId>
      <version>${kafka.version}</version>
    </dependency>
  </dependencies>
</project>
