package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void anErrorIsReportedAsOurFault() {
        PrintWriter failing = new PrintWriter(new StringWriter()) {
            @Override
            public void write(String text) {
                throw new StackOverflowError("too deep");
            }
        };
        StringWriter err = new StringWriter();

        assertThat(Main.execute(failing, new PrintWriter(err), "plugins")).isEqualTo(1);
        assertThat(err.toString()).contains("a fault of its own", "StackOverflowError: too deep");
    }

    @Test
    void completionKnowsEveryCommandAndItsOptions() {
        assertThat(Cli.ok("completion").out())
                .contains("function _picocli_slurmlab_run()", "function _picocli_slurmlab_sacct()", "--plugin-dir");
    }
}
