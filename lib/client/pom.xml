<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.windrow</groupId>
    <artifactId>windrow</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>windrow-client</artifactId>
  <description>Creates tables, and writes and reads their rows.</description>

  <dependencies>
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-inputs</artifactId>
    </dependency>
    <!-- Hudi's timestamp key generator has Joda-Time's patterns. -->
    <dependency>
      <groupId>joda-time</groupId>
      <artifactId>joda-time</artifactId>
    </dependency>
    <!-- So that a program with only this dependency reaches HDFS, S3 and ZooKeeper. -->
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-connectors</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.windrow</groupId>
      <artifactId>windrow-events</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The test kit depends on this module, so the tests here compile its sources themselves. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../../testing/kit/src/main/java</root>
              </compileSourceRoots>
              <testExcludes>
                <!-- These need Debezium. -->
                <testExclude>dev/windrow/testkit/Change*.java</testExclude>
              </testExcludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
