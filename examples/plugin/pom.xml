<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>example-plugins</artifactId>
  <version>1.0</version>
  <description>A scheduler, a priority plugin and a submit filter for slurmlab</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <slurmlab.version>0.2.0</slurmlab.version>
  </properties>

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
