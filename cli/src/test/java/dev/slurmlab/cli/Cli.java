package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Assumptions;

/** One call of the command line, made in this JVM. */
record Cli(int exit, String out, String err) {
    static final Path ROOT =
            Path.of(System.getProperty("slurmlab.root", "..")).toAbsolutePath().normalize();

    static Cli run(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
        int exit = Main.execute(new PrintWriter(out), new PrintWriter(err), words);
        return new Cli(exit, out.toString(), err.toString());
    }

    /** Runs a command that must succeed. */
    static Cli ok(Object... args) {
        Cli call = run(args);
        assertThat(call.exit())
                .as("exit of %s:%n%s", Arrays.toString(args), call.err())
                .isZero();
        return call;
    }

    /** A path under ../shared. The test is skipped where that folder is absent. */
    static Path shared(String relative) {
        Path shared = ROOT.resolveSibling("shared");
        Assumptions.assumeTrue(Files.isDirectory(shared), "../shared is absent");
        return shared.resolve(relative);
    }

    JsonObject json() {
        return JsonParser.parseString(out).getAsJsonObject();
    }
}
