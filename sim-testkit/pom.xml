<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.slurmlab</groupId>
    <artifactId>slurmlab</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>sim-testkit</artifactId>
  <description>Generators, contract suites and fairness properties for plugin authors</description>
  <dependencies>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
    <!-- Named here so that a user's build takes JUnit's versions of them, and not the older ones that jqwik asks for. -->
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-commons</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-engine</artifactId>
    </dependency>
  </dependencies>
</project>
