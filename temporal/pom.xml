<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>berth</groupId>
    <artifactId>berth-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>berth-temporal</artifactId>
  <description>Talks to Temporal from outside a workflow: the connection, reads, lists and liveness.</description>

  <dependencies>
    <dependency>
      <groupId>berth</groupId>
      <artifactId>berth-workflows</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>berth</groupId>
      <artifactId>berth-io</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.uber.m3</groupId>
      <artifactId>tally-core</artifactId>
      <version>0.13.0</version>
    </dependency>
    <dependency>
      <groupId>io.temporal</groupId>
      <artifactId>temporal-testing</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
