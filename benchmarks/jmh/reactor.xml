<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.slurmlab</groupId>
  <artifactId>benchmarks-jmh-reactor</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>Builds the benchmarks together with slurmlab, so that nothing need be installed</description>
  <modules>
    <module>../..</module>
    <module>.</module>
  </modules>
</project>
