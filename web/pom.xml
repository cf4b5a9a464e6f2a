<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.slurmlab</groupId>
    <artifactId>slurmlab</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>web</artifactId>
  <description>The server and the pages of serve</description>
  <dependencies>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>accounting-store</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-analysis</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>io.javalin</groupId>
      <artifactId>javalin</artifactId>
      <version>7.3.0</version>
    </dependency>
  </dependencies>
</project>
