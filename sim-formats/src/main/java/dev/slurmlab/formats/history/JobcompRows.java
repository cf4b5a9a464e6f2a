package dev.slurmlab.formats.history;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.internal.rows.Cursor;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lines of a jobcomp/filetxt log, as rows of sacct's fields. */
final class JobcompRows implements Cursor<Row> {
    private static final Pattern BEGINNING = Pattern.compile("JobId=\\d+ UserId=");

    // In the order in which Slurm writes them. Values are unquoted, so only a later key can end one.
    // Each is followed by the columns that it fills.
    private static final Map<String, String> FIELDS = Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split("""
            JobId=JobID,JobIDRaw UserId=User,UID GroupId=Group,GID Name=JobName JobState=State Partition=Partition
            TimeLimit=TimelimitRaw StartTime=Start EndTime=End NodeList=NodeList NodeCnt=NNodes ProcCnt=NCPUS
            WorkDir=WorkDir ReservationName=Reservation Tres=ReqTRES Gres=ReqGRES Account=Account QOS=QOS WcKey=WCKey
            Cluster=Cluster SubmitTime=Submit EligibleTime=Eligible ArrayJobId= ArrayTaskId= HetJobId= HetJobOffset=
            DerivedExitCode=DerivedExitCode ExitCode=ExitCode
            """);

    static final List<String> COLUMNS =
            Splitter.on(',').omitEmptyStrings().splitToList(String.join(",", FIELDS.values()));

    private static final List<String> KEYS = List.copyOf(FIELDS.keySet());
    private static final List<String> MARKS =
            KEYS.stream().map(key -> " " + key + "=").toList();
    private static final int SHORTEST_CUT_LINE = 1000;

    private final Lines lines;
    private final Tally tally;
    private String line = "";
    private int position;

    JobcompRows(TextFile file, Tally tally) {
        this.lines = file.open();
        this.tally = tally;
    }

    static boolean begins(String line) {
        return BEGINNING.matcher(line.strip()).lookingAt();
    }

    @Override
    public @Nullable Row next() {
        while (position >= line.length()) {
            String text = lines.nextRecord("#");
            if (text == null) {
                return null;
            }
            if (begins(text)) {
                line = text.strip();
                position = 0;
            } else {
                InputException fault =
                        new InputException("the line does not begin with JobId= and UserId=", "mend or remove it");
                if (text.contains("JobId=")) {
                    tally.drop(lines.location(), "job", fault);
                } else {
                    tally.leaveOut(lines.location(), "line", fault);
                }
            }
        }
        // Slurm cuts a long line, losing its end, so that the next one follows at once.
        Matcher following = BEGINNING.matcher(line);
        boolean cut = line.length() > position + SHORTEST_CUT_LINE && following.find(position + SHORTEST_CUT_LINE);
        String text = line.substring(position, cut ? following.start() : line.length());
        position += text.length();
        if (cut) {
            tally.guess(lines.location(), "Slurm cut the line at 1023 characters", "its last fields are unknown");
        }
        return new Row(cells(values(text, cut)), lines.location());
    }

    @Override
    public void close() {
        lines.close();
    }

    private static Map<String, String> values(String text, boolean cut) {
        Map<String, String> values = new HashMap<>(64);
        String key = KEYS.get(0);
        int from = key.length() + 1;
        for (int next = 1; next < KEYS.size(); next++) {
            int at = text.indexOf(MARKS.get(next), from);
            if (at >= 0) {
                values.put(key, text.substring(from, at));
                key = KEYS.get(next);
                from = at + key.length() + 2;
            }
        }
        values.put(key, cut ? "" : text.substring(from).split(" ", 2)[0]);
        return values;
    }

    private static List<String> cells(Map<String, String> values) {
        UnaryOperator<String> value = key -> values.getOrDefault(key, "");
        List<String> cells = new ArrayList<>(COLUMNS.size());
        cells.add(displayId(value));
        cells.add(value.apply("JobId"));
        for (String owner : List.of(value.apply("UserId"), value.apply("GroupId"))) {
            cells.addAll(nameAndNumber(owner));
        }
        for (String key : KEYS.subList(KEYS.indexOf("Name"), KEYS.size())) {
            if (!"".equals(FIELDS.get(key))) {
                String text = value.apply(key);
                // The log has only runs that are over; one that was requeued is back to PENDING.
                cells.add(key.equals("JobState") && text.equals("PENDING") ? "REQUEUED" : text.replace("(null)", ""));
            }
        }
        return cells;
    }

    private static String displayId(UnaryOperator<String> value) {
        if (!value.apply("ArrayTaskId").isEmpty()) {
            return value.apply("ArrayJobId") + "_" + value.apply("ArrayTaskId");
        }
        return value.apply("HetJobOffset").isEmpty()
                ? value.apply("JobId")
                : value.apply("HetJobId") + "+" + value.apply("HetJobOffset");
    }

    /** Splits {@code alice(2001)}. */
    static List<String> nameAndNumber(String owner) {
        int bracket = owner.endsWith(")") ? owner.lastIndexOf('(') : -1;
        return bracket < 0
                ? List.of(owner, "")
                : List.of(owner.substring(0, bracket), owner.substring(bracket + 1, owner.length() - 1));
    }
}
