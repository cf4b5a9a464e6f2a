package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.text.Excerpts;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** One {@code Key=value}, {@code Key+=value} or {@code Key-=value} of sacctmgr. {@code sign} is "", "+" or "-". */
record Field(String key, String sign, String value) {
    private static final Pattern DIGITS = Pattern.compile("\\d{1,10}");
    private static final int MAX_CHARS = 1 << 15;
    private static final long MAX_COUNT = 0xFFFF_FFFFL;

    Field {
        AccountBook.requireRoom(value.length(), MAX_CHARS, "characters in a value");
    }

    /** From a key that may end in a sign. */
    static Field of(String key, String value) {
        boolean signed = key.endsWith("+") || key.endsWith("-");
        int end = key.length() - (signed ? 1 : 0);
        return new Field(key.substring(0, end), key.substring(end), value.strip());
    }

    boolean clears() {
        return value.isEmpty()
                || value.equals("-1")
                || value.equalsIgnoreCase("UNLIMITED")
                || value.equalsIgnoreCase("INFINITE");
    }

    /** A count, or -1 to clear it. */
    long count() {
        if (clears()) {
            return -1;
        }
        String digits = Numbers.withoutPointZero(value);
        if (!DIGITS.matcher(digits).matches() || Long.parseLong(digits) > MAX_COUNT) {
            throw invalid("is not a count", "write a whole number, or -1 to clear it");
        }
        return Long.parseLong(digits) == MAX_COUNT ? -1 : Long.parseLong(digits);
    }

    /** A duration in seconds, or -1 to clear it; a bare number is minutes. */
    long seconds() {
        long seconds = clears() ? -1 : setting().asDuration();
        if (seconds > 60L * MAX_COUNT) {
            throw invalid("is out of range", "write a shorter time, or -1 to clear it");
        }
        return seconds;
    }

    double factor() {
        double factor = setting().asDouble();
        if (factor < 0) {
            throw invalid("is negative", "write a number such as 0.5, or -1 to clear it");
        }
        return factor;
    }

    List<String> items() {
        return value.equals("-1") ? List.of() : setting().asList();
    }

    /** A list of plain items after this field has set, extended or reduced it. */
    <T> List<T> applyTo(Collection<T> old, List<T> items) {
        Set<T> list = new LinkedHashSet<>(sign.isEmpty() ? List.of() : old);
        if (sign.equals("-")) {
            items.forEach(list::remove);
        } else {
            list.addAll(items);
        }
        return List.copyOf(list);
    }

    Setting setting() {
        return new Setting(key, value, Location.NONE);
    }

    InputException invalid(String problem, String remedy) {
        return new InputException(key + "=" + Excerpts.brief(value) + " " + problem, remedy);
    }
}
