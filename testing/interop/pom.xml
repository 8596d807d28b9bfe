<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.windrow</groupId>
    <artifactId>windrow</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>windrow-interop</artifactId>
  <description>Has real Hudi, on Spark in a JVM of its own, judge what Windrow does.</description>

  <properties>
    <tests>!thorough</tests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-table</artifactId>
    </dependency>
    <!-- ZooKeeper's server, in the release of the client that the connectors bring. -->
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-connectors</artifactId>
    </dependency>
    <dependency>
      <groupId>io.dropwizard.metrics</groupId>
      <artifactId>metrics-core</artifactId>
      <version>4.1.1</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-embedded</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-test-kit</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Only so that the command is built first. Tests run it as a process. -->
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-cli</artifactId>
      <type>pom</type>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Names keep each release's tests together, so that its Spark starts once. -->
          <runOrder>alphabetical</runOrder>
          <systemPropertyVariables>
            <junit.jupiter.execution.timeout.default>3m</junit.jupiter.execution.timeout.default>
            <maven.home>${maven.home}</maven.home>
            <maven.repo.local>${settings.localRepository}</maven.repo.local>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
