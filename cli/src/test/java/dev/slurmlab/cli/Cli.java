package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** One call of the command line, made in this JVM. */
record Cli(int exit, String out, String err) {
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

    JsonObject json() {
        return JsonParser.parseString(out).getAsJsonObject();
    }
}
