package dev.slurmlab.formats.history;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.rows.Cursor;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.InputLimits;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.TextFile;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@code scontrol show job} prints, on one line for each job or on many, as rows of sacct's fields. */
final class ScontrolJobRows implements Cursor<Row> {
    private static final Pattern BEGINNING = Pattern.compile("JobId=\\d+\\s+(?:(?:Array|Het)\\w+=\\S+\\s+)*JobName=");
    private static final Pattern OWNER = Pattern.compile("\\sUserId=\\S*\\(\\d+\\)\\s+GroupId=");
    private static final Pattern KEY = Pattern.compile("(?<!\\S)([A-Za-z][\\w/:]*+)=");

    /** From Command on, values are free text and may quote any key. Only these follow them, and are read. */
    private static final Set<String> LATE_KEYS = Set.of("TresPerNode", "TresPerJob");

    private final Lines lines;
    private final DateReader moments;
    private final Tally tally;
    private @Nullable String line;

    ScontrolJobRows(TextFile file, DateReader moments, Tally tally) {
        this.lines = file.open();
        this.moments = moments;
        this.tally = tally;
        do {
            line = lines.next();
        } while (line != null && !begins(line));
    }

    static boolean begins(String line) {
        return BEGINNING.matcher(line.strip()).lookingAt();
    }

    @Override
    public @Nullable Row next() {
        while (line != null) {
            Location where = lines.location();
            StringBuilder record = new StringBuilder(line.strip());
            for (line = lines.next(); line != null && !begins(line); line = lines.next()) {
                if (record.length() < InputLimits.RECORD_BYTES) {
                    record.append(' ').append(line.strip());
                }
            }
            ListedJob job = new ListedJob(values(record.toString()));
            try {
                if (job.isWhole()) {
                    return new Row(job.cells(moments, where), where);
                }
                tally.drop(
                        where,
                        "job",
                        new InputException("the job's record is cut short", "save the whole of: scontrol show job"));
            } catch (InputException e) {
                throw e.at(where);
            }
        }
        return null;
    }

    @Override
    public void close() {
        lines.close();
    }

    private static Map<String, String> values(String record) {
        Map<String, String> values = new HashMap<>();
        int name = record.indexOf("JobName=");
        Matcher owner = OWNER.matcher(record);
        if (!owner.find(name)) {
            return values;
        }
        values.put("JobName", record.substring(name + "JobName=".length(), owner.start()));
        String rest = record.substring(0, name) + record.substring(owner.start());
        Matcher key = KEY.matcher(rest);
        boolean free = false;
        for (boolean more = key.find(); more; ) {
            String known = key.group(1);
            int from = key.end();
            more = key.find();
            String value =
                    rest.substring(from, more ? key.start() : rest.length()).strip();
            free |= known.equals("Command");
            if (!free) {
                values.putIfAbsent(known, value);
            } else if (LATE_KEYS.contains(known) && value.matches("gres[:/]\\S+")) {
                values.put(known, value);
            }
        }
        return values;
    }
}
