package dev.slurmlab.api;

/**
 * Where a piece of input came from.
 *
 * @param source a file name as the user gave it, or an option such as {@code --set}
 * @param line counted from 1; 0 when the source has no lines
 */
public record Location(String source, long line) implements java.io.Serializable {
    /** For values that were built in code. */
    public static final Location NONE = new Location("", 0);

    public static Location of(String source) {
        return new Location(source, 0);
    }

    /** Puts {@code file:line: } before a message, if there is a place to name. */
    public String prefix(String message) {
        return source.isEmpty() ? message : this + ": " + message;
    }

    @Override
    public String toString() {
        return line > 0 ? source + ":" + line : source;
    }
}
