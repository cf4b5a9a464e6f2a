@echo off
rem Starts slurmlab's JVM on Windows. It honours JAVA_HOME and JAVA_OPTS.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"
"%JAVA%" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-UsePerfData %JAVA_OPTS% -jar "%~dp0..\lib\slurmlab.jar" %*
set "STATUS=%ERRORLEVEL%"
rem 9009 is what cmd gives for a program that it cannot find.
if "%STATUS%"=="9009" echo Install Java 17 or newer, and put it on the PATH or set JAVA_HOME. 1>&2
exit /b %STATUS%
