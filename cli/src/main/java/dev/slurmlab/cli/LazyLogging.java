package dev.slurmlab.cli;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.ConsoleAppender;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Sends SLF4J to Logback and standard error, but starts Logback only at the first message: SQLite asks for loggers as it
 * loads, and seldom uses them. The level is WARN unless the property {@code slurmlab.log} names another.
 *
 * <p>Not an API; it is public only so that SLF4J can make it.
 */
public final class LazyLogging implements SLF4JServiceProvider {
    /** A constant, so that naming this class does not load it. */
    static final String NAME = "dev.slurmlab.cli.LazyLogging";

    private final Level threshold = levelNamed(System.getProperty("slurmlab.log", ""));
    private final IMarkerFactory markers = new BasicMarkerFactory();

    @Override
    public ILoggerFactory getLoggerFactory() {
        // The store puts a failure of SQLite's loader into words, which its stack traces would bury.
        return name -> name.equals("org.sqlite.SQLiteJDBCLoader") && threshold == Level.WARN
                ? NOPLogger.NOP_LOGGER
                : new LazyLogger(name, threshold);
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0.99";
    }

    @Override
    public void initialize() {}

    private static Level levelNamed(String name) {
        for (Level level : Level.values()) {
            if (level.name().equalsIgnoreCase(name)) {
                return level;
            }
        }
        return Level.WARN;
    }

    /** Holds Logback, which the JVM therefore loads at first use. */
    private static final class Logback {
        private static final LoggerContext CONTEXT = configure();

        static Logger logger(String name) {
            return CONTEXT.getLogger(name);
        }

        private static LoggerContext configure() {
            LoggerContext context = new LoggerContext();
            context.setMDCAdapter(new LogbackMDCAdapter());
            PatternLayoutEncoder encoder = new PatternLayoutEncoder();
            encoder.setContext(context);
            encoder.setPattern("%level %logger{0}: %message%n");
            encoder.start();
            ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
            appender.setContext(context);
            appender.setTarget("System.err");
            appender.setEncoder(encoder);
            appender.start();
            ch.qos.logback.classic.Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
            root.setLevel(ch.qos.logback.classic.Level.TRACE);
            root.addAppender(appender);
            return context;
        }
    }

    private static final class LazyLogger extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1;

        private final Level threshold;

        LazyLogger(String name, Level threshold) {
            this.name = name;
            this.threshold = threshold;
        }

        @Override
        public boolean isTraceEnabled() {
            return shows(Level.TRACE);
        }

        @Override
        public boolean isDebugEnabled() {
            return shows(Level.DEBUG);
        }

        @Override
        public boolean isInfoEnabled() {
            return shows(Level.INFO);
        }

        @Override
        public boolean isWarnEnabled() {
            return shows(Level.WARN);
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }

        @Override
        protected String getFullyQualifiedCallerName() {
            return LazyLogger.class.getName();
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level, Marker marker, String pattern, Object @Nullable [] arguments, Throwable cause) {
            Logback.logger(name)
                    .atLevel(level)
                    .setCause(cause)
                    .log(pattern, arguments == null ? new Object[0] : arguments);
        }

        private boolean shows(Level level) {
            return level.toInt() >= threshold.toInt();
        }
    }
}
