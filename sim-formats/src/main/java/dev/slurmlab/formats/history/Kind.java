package dev.slurmlab.formats.history;

import java.util.List;
import java.util.regex.Pattern;

/** What a column's cells look like. sacct escapes nothing, so this is all there is to tell cells apart by. */
enum Kind {
    ID("\\d[-\\w.+\\[\\],:%]*"),
    MOMENT("\\d{9,13}(?:\\.\\d+)?|\\d{1,4}[-/.]\\w+[-/.]\\d.*|\\w.* \\d\\d?:\\d\\d.*|0|(?i:unknown|none|n/?a)|"),
    DURATION("[-\\d:. days]*|(?i:unlimited|invalid|partition_l[a-z+]*)"),
    COUNT("-?[\\d.]*[KMGTP]?[cn?]?"),
    EXIT_CODE("\\d*(?::\\d+)?"),
    STATE("(?i)[a-z_+]*(?: by \\d+)?"),
    WORD("(?s).*"),
    /** Has commas of its own. */
    LIST("(?s).*"),
    TRES("(?:[^=,]++=[^=,]++,?)*+"),
    CONSTRAINT("(?s).*"),
    TEXT("(?s).*"),
    COMMAND("(?s).*"),
    REMARK("(?s).*");

    /** The cost of a reading that cannot be right. */
    static final int IMPOSSIBLE = 1 << 20;

    private static final int UNLIKELY = 100;
    private static final Pattern CLIENT = Pattern.compile("(?:[\\w./-]*/)?(?:sbatch|srun|salloc)\\b");

    private final Pattern form;

    Kind(String form) {
        this.form = Pattern.compile(form);
    }

    /** Whether the cells have a form that others lack. */
    boolean isTyped() {
        return compareTo(WORD) < 0 || this == TRES;
    }

    /** Whether a user wrote the text, so that it may hold anything. */
    boolean isFree() {
        return compareTo(CONSTRAINT) >= 0;
    }

    boolean mayHold(String delimiter) {
        return isFree() || (delimiter.equals(",") && (this == LIST || this == TRES || this == ID));
    }

    boolean fits(String cell) {
        return isTyped()
                ? cell.length() < 2000 && form.matcher(cell.strip()).matches()
                : isFree() || cell.indexOf('\n') < 0;
    }

    /** How unlikely it is that these neighbouring pieces are one cell. */
    int cost(List<String> pieces, String delimiter) {
        String cell = String.join(delimiter, pieces);
        int joints = pieces.size() - 1;
        boolean gap = joints > 0 && pieces.contains("");
        return switch (this) {
            case ID -> fits(cell) && (joints == 0 || (cell.endsWith("]") && cell.contains("["))) ? 0 : IMPOSSIBLE;
            case TRES -> fits(cell) && !gap && isAscending(pieces) ? 0 : IMPOSSIBLE;
            case LIST -> gap || !fits(cell) || isUnbalanced(cell) ? IMPOSSIBLE : joints;
            case CONSTRAINT -> gap || isUnbalanced(cell) || (joints > 0 && cell.contains(" ")) ? IMPOSSIBLE : joints;
            case COMMAND -> cell.isEmpty() || CLIENT.matcher(cell).lookingAt() ? joints : UNLIKELY + 4 * joints;
            case TEXT -> 2 * joints;
            default -> (gap ? 5 : 3) * joints;
        };
    }

    private static boolean isUnbalanced(String cell) {
        return cell.lastIndexOf('[') > cell.lastIndexOf(']') || (cell.contains("]") && !cell.contains("["));
    }

    private static boolean isAscending(List<String> items) {
        for (int at = 1; at < items.size(); at++) {
            if (items.get(at - 1).split("[=:]", 2)[0].compareTo(items.get(at).split("[=:]", 2)[0]) > 0) {
                return false;
            }
        }
        return true;
    }
}
