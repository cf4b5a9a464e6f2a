package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class LazyLoggingTest {
    @Test
    void warningsReachStandardErrorAndDetailDoesNot() {
        Logger logger = new LazyLogging().getLoggerFactory().getLogger("org.example.Library");
        PrintStream original = System.err;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setErr(new PrintStream(captured, true, StandardCharsets.UTF_8));
        try {
            logger.info("detail");
            logger.warn("{} jobs", 3);
        } finally {
            System.setErr(original);
        }

        assertThat(captured.toString(StandardCharsets.UTF_8).lines()).containsExactly("WARN Library: 3 jobs");
        assertThat(LazyLogging.class.getName()).isEqualTo(LazyLogging.NAME);
    }
}
