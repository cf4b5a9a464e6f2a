<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder><pattern>%level %logger{0}: %message%n</pattern></encoder>
  </appender>
  <root level="${slurmlab.log:-WARN}"><appender-ref ref="stderr"/></root>
</configuration>
