<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>example-plugins</artifactId>
  <version>1.0</version>
  <description>Example plugins for slurmlab</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <slurmlab.version>0.2.0</slurmlab.version>
  </properties>

  <repositories>
    <!-- In the tarball, this folder holds slurmlab's jars, with their sources and Javadoc. -->
    <repository>
      <id>slurmlab</id>
      <url>${project.baseUri}repository</url>
    </repository>
  </repositories>

  <dependencies>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-api</artifactId>
      <version>${slurmlab.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-testkit</artifactId>
      <version>${slurmlab.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>select-cons-tres</artifactId>
      <version>${slurmlab.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sched-backfill</artifactId>
      <version>${slurmlab.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>priority-multifactor</artifactId>
      <version>${slurmlab.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
    </plugins>
  </build>
</project>
