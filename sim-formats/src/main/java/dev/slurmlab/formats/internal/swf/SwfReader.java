package dev.slurmlab.formats.internal.swf;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.events.EventReader;
import dev.slurmlab.formats.internal.rows.Memo;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.sbatch.RequestDraft;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.TextFile;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads the Standard Workload Format, and the UB simulator's form of it, which has names in place of numbers. */
@SuppressWarnings("EnumOrdinal") // The format fixes the order of the fields.
public final class SwfReader implements EventReader {
    static final int FIELDS = 18;

    /** The fields, in order. */
    private enum Field {
        JOB_NUMBER,
        SUBMIT_TIME,
        WAIT_TIME,
        RUN_TIME,
        ALLOCATED_PROCESSORS,
        AVERAGE_CPU_TIME,
        USED_MEMORY,
        REQUESTED_PROCESSORS,
        REQUESTED_TIME,
        REQUESTED_MEMORY,
        STATUS,
        USER,
        GROUP,
        EXECUTABLE,
        QUEUE,
        PARTITION,
        PRECEDING_JOB,
        THINK_TIME
    }

    private static final int FAILED = 0;
    private static final int FIRST_PART = 2;
    private static final int LAST_PART_FAILED = 4;
    private static final int CANCELLED = 5;

    private final SwfHeader header;
    private final Lines lines;
    private final Tally tally;
    private final int[] starts = new int[FIELDS];
    private final int[] ends = new int[FIELDS];
    private final Names users = new Names("user");
    private final Names groups = new Names("group");
    private final Names executables = new Names("app");
    private final Memo<String> names = Memo.strings();
    private String line = "";
    private long firstPartition = -1;

    public SwfReader(TextFile file, Tally tally) {
        this.header = SwfHeader.read(file);
        this.lines = file.open();
        this.tally = tally;
    }

    static boolean isFiller(String line) {
        String text = line.strip();
        return text.isEmpty() || text.charAt(0) == ';' || text.charAt(0) == '#';
    }

    @Override
    public @Nullable WorkloadEvent next() {
        for (String text = lines.nextRecord(";#"); text != null; text = lines.nextRecord(";#")) {
            line = text;
            try {
                split();
                Submission job = hasNames() ? namedJob(lines.location()) : job(lines.location());
                if (job != null) {
                    return job;
                }
            } catch (InputException e) {
                throw e.at(lines.location());
            }
        }
        return null;
    }

    @Override
    public OptionalLong origin() {
        return header.startTime();
    }

    @Override
    public void close() {
        lines.close();
    }

    private @Nullable Submission job(Location where) {
        long submit = number(Field.SUBMIT_TIME);
        long runTime = number(Field.RUN_TIME);
        long status = number(Field.STATUS);
        int processors = processors();
        boolean part = status >= FIRST_PART && status <= LAST_PART_FAILED;
        if (part && header.partsRepeatJobs()) {
            return null;
        }
        if (submit < 0 || runTime < 0 || processors == 0) {
            String lacking = submit < 0 ? "submit time" : runTime < 0 ? "run time" : "processor count";
            // The format itself says that these are unknown, and most published logs have some.
            tally.leaveOut(where, lacking, new InputException("the record has no " + lacking, "mend or remove it"));
            return null;
        }
        if (part) {
            tally.guess(where, "the record is one part of a preempted job", "it is taken as a job of its own");
        }
        boolean failed = status == FAILED || status == LAST_PART_FAILED;
        Submission.Builder job = Submission.builder(submit, request(processors, where), runTime)
                .label(Math.max(0, number(Field.JOB_NUMBER)))
                .endState(status == CANCELLED ? JobState.CANCELLED : failed ? JobState.FAILED : JobState.COMPLETED)
                .exitCode(failed ? 1 : 0)
                .location(where);
        long wait = number(Field.WAIT_TIME);
        if (wait >= 0) {
            job.recorded(new Submission.Recorded(submit + wait, submit + wait + runTime, ""));
        }
        return job.build();
    }

    private JobRequest request(int processors, Location where) {
        long user = number(Field.USER);
        JobRequest.Builder request = JobRequest.builder(user < 0 ? "user" : users.of(user))
                .account(groups.of(number(Field.GROUP)))
                .name(executables.of(number(Field.EXECUTABLE)))
                .tasks(processors)
                .timeLimit(Math.max(0, number(Field.REQUESTED_TIME)))
                .memoryPerCpu((Math.max(0, number(Field.REQUESTED_MEMORY)) + 1023) / 1024);
        long preceding = number(Field.PRECEDING_JOB);
        if (preceding > 0) {
            request.dependency("afterany:" + preceding);
        }
        if (number(Field.THINK_TIME) > 0) {
            tally.note(where, "think times are not used; the job keeps its submit time");
        }
        long partition = number(Field.PARTITION);
        firstPartition = firstPartition < 0 ? partition : firstPartition;
        if (partition >= 0 && partition != firstPartition) {
            tally.note(where, "the log has several partitions; all jobs go to the default one");
        }
        return request.build();
    }

    private Submission namedJob(Location where) {
        JobRequest.Builder request = JobRequest.builder(name(Field.USER))
                .account(name(Field.GROUP))
                .qos(name(Field.QUEUE))
                .partitions(RequestDraft.partitions(name(Field.PARTITION)))
                .tasks(processors())
                .timeLimit(Math.max(0, number(Field.REQUESTED_TIME)));
        if (number(Field.USED_MEMORY) > 0) {
            request.memoryPerNode(number(Field.USED_MEMORY));
        }
        String preceding = name(Field.PRECEDING_JOB);
        request.dependency(Numbers.digits(preceding) < 0 ? preceding : "afterany:" + preceding);
        long submit = Numbers.whole("the submit time", text(Field.SUBMIT_TIME), 0, Numbers.MOST_SECONDS);
        return Submission.builder(submit, request.build(), Math.max(Submission.UNTIL_KILLED, number(Field.RUN_TIME)))
                .label(Math.max(0, number(Field.JOB_NUMBER)))
                .location(where)
                .build();
    }

    private int processors() {
        long requested = number(Field.REQUESTED_PROCESSORS);
        long processors = requested > 0 ? requested : Math.max(0, number(Field.ALLOCATED_PROCESSORS));
        if (processors > Integer.MAX_VALUE) {
            throw new InputException(processors + " processors are out of range", "check the order of the fields");
        }
        return (int) processors;
    }

    private boolean hasNames() {
        int user = Field.USER.ordinal();
        return starts[user] < ends[user] && Character.isLetter(line.charAt(starts[user])) && line.indexOf(';') > 0;
    }

    private void split() {
        String text = line;
        int semicolon = text.indexOf(';');
        boolean spaced = semicolon < 0 || text.substring(0, semicolon).strip().indexOf(' ') > 0;
        char separator = !spaced ? ';' : semicolon < 0 && text.indexOf(',') > 0 ? ',' : ' ';
        int count = separator == ' ' ? splitAtBlanks(semicolon < 0 ? text.length() : semicolon) : splitAt(separator);
        if (count != FIELDS) {
            throw new InputException(
                    "the record has " + count + " fields, but SWF has 18", "write -1 for what is unknown");
        }
    }

    private int splitAtBlanks(int end) {
        String text = line;
        int count = 0;
        for (int at = 0; at < end; at++) {
            if (text.charAt(at) > ' ') {
                int start = at;
                while (at < end && text.charAt(at) > ' ') {
                    at++;
                }
                mark(count++, start, at);
            }
        }
        return count;
    }

    private int splitAt(char separator) {
        int count = 0;
        for (int start = 0; start < line.length(); ) {
            int found = line.indexOf(separator, start);
            int end = found < 0 ? line.length() : found;
            if (count < FIELDS || !line.substring(start, end).isBlank()) {
                mark(count++, start, end);
            }
            start = end + 1;
        }
        return count;
    }

    private void mark(int field, int start, int end) {
        if (field < FIELDS) {
            starts[field] = start;
            ends[field] = end;
        }
    }

    /** The field rounded to a whole number, or -1 if it is unknown. */
    private long number(Field field) {
        int start = starts[field.ordinal()];
        int end = ends[field.ordinal()];
        long plain = Numbers.digits(line, start, end);
        if (plain >= 0 && plain <= Numbers.MOST_SECONDS) {
            return plain;
        }
        if (start == end || (end - start == 2 && line.startsWith("-1", start))) {
            return -1;
        }
        String what = field.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        double value = Numbers.decimal("the " + what, text(field), -Numbers.MOST_SECONDS, Numbers.MOST_SECONDS);
        return value < 0 ? -1 : Math.round(value);
    }

    private String text(Field field) {
        return line.substring(starts[field.ordinal()], ends[field.ordinal()]).strip();
    }

    private String name(Field field) {
        return text(field).equals("-1") ? "" : names.get(text(field));
    }

    /** Names made from numbers, of which the small ones are shared between jobs. */
    private static final class Names {
        private final String prefix;
        private final @Nullable String[] known = new String[1 << 13];

        Names(String prefix) {
            this.prefix = prefix;
        }

        String of(long number) {
            if (number < 0 || number >= known.length) {
                return number < 0 ? "" : prefix + number;
            }
            String name = known[(int) number];
            if (name == null) {
                name = prefix + number;
                known[(int) number] = name;
            }
            return name;
        }
    }
}
