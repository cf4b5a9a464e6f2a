package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The Java examples of today's docs work. */
class DocExamplesTest extends JavaExamples {
    @Override
    Path root() {
        return Checkout.ROOT;
    }

    @Test
    void theFragmentsRun() throws Exception {
        assertThat(runFragments()).isEmpty();
    }
}
