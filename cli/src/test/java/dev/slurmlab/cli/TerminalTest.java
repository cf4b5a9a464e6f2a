package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Location;
import dev.slurmlab.formats.output.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final Terminal terminal = new Terminal(new PrintWriter(out), new PrintWriter(err), true, false);

    private void pass(int ticks) {
        IntStream.range(0, ticks).forEach(tick -> terminal.tick());
    }

    @Test
    void theBarWaitsAMomentAndMakesRoomForAWarning() {
        terminal.show(() -> new Progress.Stage(0.5, "half"));
        pass(2);
        assertThat(err.toString()).isEmpty();

        pass(1);
        terminal.warn(Location.NONE, "mind");

        assertThat(err).hasToString("[###############...............] half\033[K\r\033[Kwarning: mind\n");
    }

    @Test
    void anyCommandShowsThatItWorksUntilItsResultsCome() {
        pass(10);
        assertThat(err.toString()).endsWith("] working, 2 s\033[K\r");

        terminal.out.print("a\033[2Jb\tc\n");

        assertThat(terminal.tick()).isFalse();
        assertThat(err.toString()).endsWith("\r\033[K");
        assertThat(out).hasToString("a?[2Jb\tc\n");
    }
}
