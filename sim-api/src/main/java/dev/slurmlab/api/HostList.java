package dev.slurmlab.api;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's host-list syntax, such as {@code n[01-04,7],r[1-2]c[1-3]}. */
public final class HostList {
    /** The most names that one expression may expand to. */
    public static final int MAX_NAMES = 1 << 18;

    /** Slurm's order of nodes: digits compare as numbers, so n2 precedes n10. */
    public static final Comparator<String> NATURAL_ORDER = HostList::compareNaturally;

    private static final int MAX_NAME_LENGTH = 255;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");

    private HostList() {}

    /** Lists the names in written order. Throws {@link InputException} if the list is malformed or too long. */
    public static List<String> expand(String expression) {
        List<String> names = new ArrayList<>();
        int from = 0;
        boolean inBrackets = false;
        for (int i = 0; i <= expression.length(); i++) {
            char c = i < expression.length() ? expression.charAt(i) : ',';
            if (c == '[' || c == ']') {
                if (inBrackets == (c == '[')) {
                    throw malformed(expression, "its brackets do not pair up");
                }
                inBrackets = c == '[';
            } else if (!inBrackets && (c == ',' || Character.isWhitespace(c))) {
                if (i > from) {
                    names.addAll(expandItem(expression.substring(from, i), MAX_NAMES - names.size()));
                }
                from = i + 1;
            }
        }
        if (inBrackets) {
            throw malformed(expression, "its brackets do not pair up");
        }
        return names;
    }

    /** As {@link #expand}, but empty for what is no host list, such as one that an export has cut short. */
    public static List<String> expandOrEmpty(String expression) {
        try {
            return expand(expression);
        } catch (InputException notAHostList) {
            return List.of();
        }
    }

    /** Writes names as Slurm does, in the given order, folding neighbours that differ only in their last number. */
    public static String compress(List<String> names) {
        StringBuilder text = new StringBuilder();
        int i = 0;
        while (i < names.size()) {
            String first = names.get(i);
            int digitsAt = digitsAt(first);
            int end = i + 1;
            while (digitsAt < first.length() && end < names.size() && sharesPrefix(first, digitsAt, names.get(end))) {
                end++;
            }
            text.append(i == 0 ? "" : ",");
            if (end == i + 1) {
                text.append(first);
            } else {
                text.append(first, 0, digitsAt).append('[');
                appendRanges(text, names.subList(i, end), digitsAt);
                text.append(']');
            }
            i = end;
        }
        return text.toString();
    }

    private static void appendRanges(StringBuilder text, List<String> names, int digitsAt) {
        int i = 0;
        while (i < names.size()) {
            String low = names.get(i);
            long next = Long.parseLong(low, digitsAt, low.length(), 10) + 1;
            int end = i + 1;
            for (; end < names.size(); end++, next++) {
                String name = names.get(end);
                boolean samePadding =
                        name.length() == low.length() || (name.length() > low.length() && name.charAt(digitsAt) != '0');
                if (!samePadding || Long.parseLong(name, digitsAt, name.length(), 10) != next) {
                    break;
                }
            }
            text.append(i == 0 ? "" : ",").append(low, digitsAt, low.length());
            if (end > i + 1) {
                String high = names.get(end - 1);
                text.append('-').append(high, digitsAt, high.length());
            }
            i = end;
        }
    }

    private static boolean sharesPrefix(String first, int digitsAt, String name) {
        return name.length() > digitsAt && digitsAt(name) == digitsAt && name.regionMatches(0, first, 0, digitsAt);
    }

    private static int digitsAt(String name) {
        int at = name.length();
        while (at > 0 && name.length() - at < 18 && isDigit(name.charAt(at - 1))) {
            at--;
        }
        return at;
    }

    private static List<String> expandItem(String item, int room) {
        List<String> names = List.of("");
        int from = 0;
        while (from < item.length()) {
            int open = item.indexOf('[', from);
            int close = open < 0 ? item.length() : item.indexOf(']', open);
            String literal = item.substring(from, open < 0 ? close : open);
            List<String> numbers = open < 0 ? List.of("") : numbers(item, item.substring(open + 1, close), room);
            if ((long) names.size() * numbers.size() > room) {
                throw tooMany(item);
            }
            if (names.get(0).length() + literal.length() > MAX_NAME_LENGTH) {
                throw malformed(item, "a name is longer than " + MAX_NAME_LENGTH + " characters");
            }
            List<String> longer = new ArrayList<>(names.size() * numbers.size());
            for (String name : names) {
                for (String number : numbers) {
                    longer.add(name + literal + number);
                }
            }
            names = longer;
            from = close + 1;
        }
        return names;
    }

    private static List<String> numbers(String item, String ranges, int room) {
        List<String> numbers = new ArrayList<>();
        for (String text : ranges.split(",", -1)) {
            Matcher range = RANGE.matcher(text.strip());
            if (!range.matches()) {
                throw malformed(item, "a range is not N or N-M");
            }
            long low = Long.parseLong(range.group(1));
            long high = range.group(2) == null ? low : Long.parseLong(range.group(2));
            if (high < low) {
                throw malformed(item, "a range descends");
            }
            if (high - low >= room - numbers.size()) {
                throw tooMany(item);
            }
            int width = range.group(1).length();
            for (long number = low; number <= high; number++) {
                String digits = Long.toString(number);
                numbers.add("0".repeat(Math.max(0, width - digits.length())) + digits);
            }
        }
        return numbers;
    }

    private static int compareNaturally(String a, String b) {
        int i = 0;
        int j = 0;
        while (i < a.length() && j < b.length()) {
            if (isDigit(a.charAt(i)) && isDigit(b.charAt(j))) {
                int endA = digitsEnd(a, i);
                int endB = digitsEnd(b, j);
                int order = Long.compare(Long.parseLong(a, i, endA, 10), Long.parseLong(b, j, endB, 10));
                if (order != 0) {
                    return order;
                }
                i = endA;
                j = endB;
            } else if (a.charAt(i++) != b.charAt(j++)) {
                return a.charAt(i - 1) - b.charAt(j - 1);
            }
        }
        int rest = (a.length() - i) - (b.length() - j);
        return rest != 0 ? rest : a.compareTo(b);
    }

    private static int digitsEnd(String text, int from) {
        int end = from;
        while (end < text.length() && end - from < 18 && isDigit(text.charAt(end))) {
            end++;
        }
        return end;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static InputException tooMany(String item) {
        return malformed(item, "it names more than " + MAX_NAMES + " hosts");
    }

    private static InputException malformed(String text, String why) {
        String shown = text.length() > 80 ? text.substring(0, 80) + "..." : text;
        return new InputException("bad host list '" + shown + "': " + why, "write it like n[01-04,07],gpu1");
    }
}
