package dev.slurmlab.inspect.client;

import dev.slurmlab.formats.output.Harmless;
import java.util.ArrayList;
import java.util.List;

/** One record of {@code scontrol show}: lines of {@code Key=value} pairs. */
final class Paragraph {
    private final List<StringBuilder> lines = new ArrayList<>(List.of(new StringBuilder()));

    /** Adds a pair to the current line. */
    Paragraph put(String key, Object value) {
        StringBuilder line = lines.get(lines.size() - 1);
        line.append(line.isEmpty() ? "" : " ").append(key).append('=').append(Harmless.line(value.toString()));
        return this;
    }

    Paragraph putIf(boolean applies, String key, Object value) {
        return applies ? put(key, value) : this;
    }

    /** Begins a line with a pair. */
    Paragraph line(String key, Object value) {
        lines.add(new StringBuilder());
        return put(key, value);
    }

    Paragraph lineIf(boolean applies, String key, Object value) {
        return applies ? line(key, value) : this;
    }

    /** Adds a line with nothing but its indent. */
    Paragraph blank() {
        lines.add(new StringBuilder());
        return this;
    }

    String text(boolean oneLine) {
        return oneLine ? String.join(" ", lines) : String.join("\n   ", lines) + "\n";
    }
}
