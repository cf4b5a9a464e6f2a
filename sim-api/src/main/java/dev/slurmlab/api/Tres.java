package dev.slurmlab.api;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Amounts of trackable resources by name, such as {@code cpu=4,mem=8000M,gres/gpu=1}. Memory is in MB. Immutable. */
public final class Tres {
    public static final String CPU = "cpu";
    public static final String MEM = "mem";
    public static final String NODE = "node";
    public static final String BILLING = "billing";
    public static final String GPU = "gres/gpu";
    public static final Tres NONE = new Tres(new String[0], new long[0]);

    private static final String UNITS = "KMGTP";

    private final String[] names;
    private final long[] amounts;

    /** Worked out at first use. Two threads may each do so, which does no harm. */
    private int hash;

    private Tres(String[] names, long[] amounts) {
        this.names = names;
        this.amounts = amounts;
    }

    /** Reads {@code name=amount,...}. Amounts may have a fraction and a binary suffix from K to P. */
    public static Tres parse(String text) {
        Tres tres = NONE;
        for (String item : text.split(",", -1)) {
            int equals = item.lastIndexOf('=');
            String name = item.substring(0, Math.max(0, equals)).strip().toLowerCase(Locale.ROOT);
            if (!name.isEmpty()) {
                String amount = item.substring(equals + 1).strip();
                tres = tres.with(name, inMegabytes(name) ? parseMegabytes(amount) : parseCount(amount));
            } else if (!item.isBlank()) {
                throw new InputException("'" + item + "' is not a TRES amount", "write it like cpu=4,mem=8G");
            }
        }
        return tres;
    }

    /** Reads a size such as {@code 4000}, {@code 62.50G} or {@code 512K} as MB, rounding kilobytes up. */
    public static long parseMegabytes(String text) {
        return scaled(text, 1);
    }

    /** Reads a count such as {@code 12} or {@code 4K}. */
    public static long parseCount(String text) {
        return scaled(text, 0);
    }

    /** Writes MB as sacct does: in the largest unit of which it is a whole or half multiple. */
    public static String formatMegabytes(long megabytes) {
        long value = megabytes;
        int unit = 1;
        while (value >= 1024 && value % 512 == 0 && unit < UNITS.length() - 1) {
            unit++;
            if (value % 1024 != 0) {
                return value / 1024 + ".50" + UNITS.charAt(unit);
            }
            value /= 1024;
        }
        return value == 0 ? "0" : Long.toString(value) + UNITS.charAt(unit);
    }

    /** Returns these amounts with one set or replaced. */
    public Tres with(String name, long amount) {
        int found = indexOf(name);
        if (found >= 0) {
            long[] changed = amounts.clone();
            changed[found] = amount;
            return new Tres(names, changed);
        }
        int at = -Arrays.binarySearch(names, name) - 1;
        String[] moreNames = new String[names.length + 1];
        System.arraycopy(names, 0, moreNames, 0, at);
        long[] moreAmounts = Arrays.copyOf(amounts, amounts.length + 1);
        System.arraycopy(names, at, moreNames, at + 1, names.length - at);
        System.arraycopy(amounts, at, moreAmounts, at + 1, names.length - at);
        moreNames[at] = name;
        moreAmounts[at] = amount;
        return new Tres(moreNames, moreAmounts);
    }

    /** Returns these amounts overlaid with {@code other}'s; a negative amount there removes the entry. */
    public Tres merge(Tres other) {
        Tres merged = NONE;
        for (Tres source : List.of(this, other)) {
            for (String name : source.names) {
                long amount = other.has(name) ? other.get(name) : get(name);
                merged = amount < 0 ? merged : merged.with(name, amount);
            }
        }
        return merged;
    }

    public boolean has(String name) {
        return indexOf(name) >= 0;
    }

    /** The amount, or 0 if there is none. */
    public long get(String name) {
        int found = indexOf(name);
        return found < 0 ? 0 : amounts[found];
    }

    // There are few names, and most are the very constants above.
    @SuppressWarnings({"ReferenceEquality", "StringEquality"})
    private int indexOf(String name) {
        for (int i = 0; i < names.length; i++) {
            if (names[i] == name) {
                return i;
            }
        }
        for (int i = 0; i < names.length; i++) {
            if (names[i].hashCode() == name.hashCode() && names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }

    /** The names, in alphabetical order. */
    public List<String> names() {
        return List.of(names);
    }

    public boolean isEmpty() {
        return names.length == 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Tres tres
                        && Arrays.equals(amounts, tres.amounts)
                        && Arrays.equals(names, tres.names));
    }

    @Override
    public int hashCode() {
        int known = hash;
        if (known == 0) {
            known = 31 * Arrays.hashCode(names) + Arrays.hashCode(amounts);
            hash = known;
        }
        return known;
    }

    /** The text that sacct prints, which {@link #parse} reads back. */
    @Override
    public String toString() {
        String[] items = new String[names.length];
        for (int i = 0; i < names.length; i++) {
            boolean size = inMegabytes(names[i]) && amounts[i] >= 0;
            items[i] = names[i] + "=" + (size ? formatMegabytes(amounts[i]) : Long.toString(amounts[i]));
        }
        // sacct sorts whole items, which puts gres/gpu:a100 before gres/gpu.
        Arrays.sort(items);
        return String.join(",", items);
    }

    private static boolean inMegabytes(String name) {
        return name.equals(MEM) || name.startsWith("bb/");
    }

    /** Reads a number whose unit is 1024 to the power {@code 2 * mega} unless a suffix says otherwise. */
    private static long scaled(String text, int mega) {
        int end = text.length();
        if (end > 2 && Character.toUpperCase(text.charAt(end - 1)) == 'B') {
            end--;
        }
        int unit = end == 0 ? -1 : UNITS.indexOf(Character.toUpperCase(text.charAt(end - 1)));
        String digits = unit < 0 ? text : text.substring(0, end - 1);
        double scale = unit < 0 ? 1 : Math.scalb(1.0, 10 * (unit + 1 - 2 * mega));
        try {
            boolean whole = digits.indexOf('.') < 0;
            double value = scale * (whole ? Long.parseLong(digits) : Double.parseDouble(digits));
            if (value >= -1 && value < 0x1p60) {
                return !whole ? Math.round(value) : unit < 0 ? Long.parseLong(digits) : (long) Math.ceil(value);
            }
        } catch (NumberFormatException e) {
            throw notAnAmount(text);
        }
        throw notAnAmount(text);
    }

    private static InputException notAnAmount(String text) {
        return new InputException(
                "'" + text + "' is not an amount", "write a number, perhaps followed by K, M, G or T");
    }
}
