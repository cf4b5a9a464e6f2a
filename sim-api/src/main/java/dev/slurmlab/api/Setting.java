package dev.slurmlab.api;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** One {@code key=value} and where it was written. Its readers throw {@link InputException} at that place. */
public record Setting(String key, String value, Location location) {

    /** Reads a whole number as slurm.conf does; {@code INFINITE} and {@code UNLIMITED} give {@code max}. */
    public long asLong(long min, long max) {
        if (value.equalsIgnoreCase("INFINITE") || value.equalsIgnoreCase("UNLIMITED")) {
            return max;
        }
        String remedy = "write a whole number from " + min + (max >= Integer.MAX_VALUE ? " up" : " to " + max);
        long number;
        try {
            boolean kilo = value.endsWith("k") || value.endsWith("K");
            number = kilo
                    ? Math.multiplyExact(Long.decode(value.substring(0, value.length() - 1)), 1024)
                    : Long.decode(value);
        } catch (NumberFormatException | ArithmeticException e) {
            throw invalid("is not a whole number", remedy);
        }
        if (number < min || number > max) {
            throw invalid("is out of range", "write a whole number from " + min + " to " + max);
        }
        return number;
    }

    public double asDouble() {
        try {
            double number = Double.parseDouble(value);
            if (Double.isFinite(number)) {
                return number;
            }
        } catch (NumberFormatException e) {
            throw invalid("is not a number", "write a number such as 0.5");
        }
        throw invalid("is not a finite number", "write a number such as 0.5");
    }

    public double asDouble(double min, double max) {
        double number = asDouble();
        if (number < min || number > max) {
            throw invalid("is out of range", "write a number from " + (long) min + " to " + (long) max);
        }
        return number;
    }

    public boolean asBoolean() {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "yes", "up", "true", "1" -> true;
            case "no", "down", "false", "0" -> false;
            default -> throw invalid("is neither yes nor no", "write YES or NO");
        };
    }

    /** Reads a duration as seconds; a bare number is minutes. */
    public long asDuration() {
        return parse(Durations::parse);
    }

    /** The comma-separated items, without empty ones. */
    public List<String> asList() {
        return Arrays.stream(value.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Applies a parser to the value and places its {@link InputException} here. */
    public <T> T parse(Function<String, T> parser) {
        try {
            return parser.apply(value);
        } catch (InputException e) {
            throw new InputException(e.location(), key + ": " + e.problem(), e.remedy()).at(location);
        }
    }

    /** The error to throw about this setting; {@code problem} continues the sentence that {@code key=value} begins. */
    public InputException invalid(String problem, String remedy) {
        return new InputException(location, this + " " + problem, remedy);
    }

    @Override
    public String toString() {
        return value.isEmpty() ? key : key + "=" + value;
    }
}
