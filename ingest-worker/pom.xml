<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.windrow</groupId>
    <artifactId>windrow</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>windrow-ingest-worker</artifactId>
  <description>Turns a Kafka topic into commits, exactly once.</description>

  <dependencies>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-services</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-events</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-test-kit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
