<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.slurmlab</groupId>
    <artifactId>slurmlab</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>cli</artifactId>
  <description>The command line</description>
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
      <groupId>dev.slurmlab</groupId>
      <artifactId>accounting-store</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-inspect</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-analysis</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>web</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sim-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>select-linear</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>select-cons-tres</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>job-submit-lua</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>sched-backfill</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.slurmlab</groupId>
      <artifactId>priority-multifactor</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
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
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.slurmlab.cli.Main</mainClass>
              <addClasspath>true</addClasspath>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
          <outputDirectory>${project.build.directory}/lib</outputDirectory>
        </configuration>
        <executions>
          <!-- The helpers that integration-tests uses too. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration combine.self="override">
              <includes>
                <include>**/Checkout.class</include>
                <include>**/Recording.class</include>
                <include>**/Recording$*.class</include>
                <include>**/Schedules*.class</include>
              </includes>
              <outputDirectory>${project.build.directory}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <overWriteIfNewer>true</overWriteIfNewer>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
    <finalName>slurmlab</finalName>
  </build>
  <profiles>
    <!-- Error Prone and NullAway for the Java outside the reactor. Nothing uses these classes. -->
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>outside-the-reactor</id>
                <phase>verify</phase>
                <goals>
                  <goal>testCompile</goal>
                </goals>
                <configuration>
                  <compileSourceRoots>
                    <root>${project.basedir}/../benchmarks</root>
                    <root>${project.basedir}/../examples/plugin/src/main/java</root>
                    <root>${project.basedir}/../examples/plugin/src/test/java</root>
                  </compileSourceRoots>
                  <testExcludes>
                    <!-- It has a pom of its own, which inherits the checks. -->
                    <exclude>jmh/**</exclude>
                  </testExcludes>
                  <outputDirectory>${project.build.directory}/outside-classes</outputDirectory>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.options} -Xep:DefaultPackage:OFF -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>tarball</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.1.0</version>
            <executions>
              <execution>
                <id>completion</id>
                <phase>prepare-package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <java classname="dev.slurmlab.cli.Main" classpathref="maven.runtime.classpath" fork="true"
                        failonerror="true" logError="true" output="${project.build.directory}/slurmlab.bash">
                      <jvmarg value="-XX:TieredStopAtLevel=1"/>
                      <arg value="completion"/>
                    </java>
                    <!-- What examples/plugin needs of slurmlab, as a Maven repository that travels with it. -->
                    <property name="repository" value="${project.build.directory}/repository"/>
                    <delete dir="${repository}"/>
                    <copy todir="${repository}/dev/slurmlab">
                      <fileset dir="${project.basedir}/..">
                        <include name="*/pom.xml"/>
                        <include name="*/target/*-${project.version}*.jar"/>
                        <exclude name="**/*-tests.jar"/>
                        <filename regex="^(sim-(api|engine|formats|testkit)|select-|sched-|priority-)"/>
                      </fileset>
                      <firstmatchmapper>
                        <regexpmapper from="^(.*)/pom.xml" to="\1/${project.version}/\1-${project.version}.pom" handledirsep="true"/>
                        <regexpmapper from="^(.*)/target/(.*)" to="\1/${project.version}/\2" handledirsep="true"/>
                      </firstmatchmapper>
                    </copy>
                    <copy file="${project.basedir}/../pom.xml"
                        tofile="${repository}/dev/slurmlab/slurmlab/${project.version}/slurmlab-${project.version}.pom"/>
                    <checksum algorithm="SHA-1" fileext=".sha1">
                      <fileset dir="${repository}"/>
                    </checksum>
                    <unzip src="${project.basedir}/../sim-api/target/sim-api-${project.version}-javadoc.jar"
                        dest="${project.build.directory}/javadoc/sim-api"/>
                    <unzip src="${project.basedir}/../sim-testkit/target/sim-testkit-${project.version}-javadoc.jar"
                        dest="${project.build.directory}/javadoc/sim-testkit"/>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <version>3.8.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>
                    <descriptor>src/main/dist/assembly.xml</descriptor>
                  </descriptors>
                  <finalName>slurmlab-${project.version}</finalName>
                  <appendAssemblyId>false</appendAssemblyId>
                  <attach>false</attach>
                  <tarLongFileMode>posix</tarLongFileMode>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
