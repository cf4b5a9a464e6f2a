package dev.slurmlab.formats.history;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.rows.Cells;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.DayOrder;
import dev.slurmlab.formats.internal.rows.Header;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.InputLimits;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises sacct's exports, in every layout, jobcomp/filetxt logs, and the controller's listings of jobs. */
public final class Histories {
    /** The fields that a replay can use, in the order of the advised export. */
    public static final String REPLAY_FIELDS = "JobID,JobIDRaw,Cluster,User,Group,Account,Partition,QOS,Reservation,"
            + "Submit,Eligible,Start,End,ElapsedRaw,Suspended,TimelimitRaw,State,ExitCode,ReqCPUS,ReqNodes,ReqMem,"
            + "ReqTRES,AllocTRES,NodeList,Priority,Flags,Reason,Constraints,JobName,SubmitLine";

    /** The command that makes the best export. */
    public static final String EXPORT_COMMAND =
            "SLURM_TIME_FORMAT=%s sacct -a -X -D -P --delimiter='^|^' --noconvert -S START -E END -o " + REPLAY_FIELDS;

    private static final String XDMOD_FIELDS = "JobID,JobIDRaw,Cluster,Partition,QOS,Account,Group,GID,User,UID,Submit,"
            + "Eligible,Start,End,Elapsed,ExitCode,State,NNodes,NCPUS,ReqCPUS,ReqMem,ReqTRES,AllocTRES,Timelimit,"
            + "NodeList,JobName";
    private static final List<String> KNOWN_ORDERS = List.of(
            XDMOD_FIELDS,
            XDMOD_FIELDS.replace("QOS,", ""),
            XDMOD_FIELDS.replace("QOS,", "").replace("ReqTRES,AllocTRES", "ReqGRES,ReqTRES,AllocTRES"),
            REPLAY_FIELDS);
    private static final List<String> DELIMITERS = List.of("^|^", "|#", "|", "\t", ";", ",");
    private static final Pattern JSON_START = Pattern.compile("\\A\\s*(?:\\{\\s*[\"}]|\\[\\s*[{\\]])");
    private static final int MOST_COLUMNS = 1000;
    private static final int SAMPLE_ROWS = 5;

    private Histories() {}

    /** Recognises the file, reading only its beginning. */
    public static History read(Path path, ReadOptions options) {
        return read(options.files().open(path), options);
    }

    public static History read(TextFile file, ReadOptions options) {
        return find(file, options).orElseThrow(() -> unrecognised(file, "a sacct export or a jobcomp log"));
    }

    /** The history in the file, if it holds one. */
    public static Optional<History> find(TextFile file, ReadOptions options) {
        ColumnLayout listed = new ColumnLayout(ListedJob.COLUMNS, false);
        Function<Tally, DateReader> moments = tally -> new DateReader(options.zone(), new DayOrder(file), true, tally);
        if (isJson(file)) {
            return Optional.of(
                    JsonRows.isListing(file)
                            ? History.of(file, listed, tally -> JsonRows.ofSqueue(file, moments.apply(tally)), options)
                            : History.of(
                                    file,
                                    new ColumnLayout(JsonJob.COLUMNS, false),
                                    tally -> JsonRows.ofSacct(file),
                                    options));
        }
        List<String> sample = sample(file);
        if (sample.stream().anyMatch(ScontrolJobRows::begins) || sample.equals(List.of("No jobs in the system"))) {
            return Optional.of(
                    History.of(file, listed, tally -> new ScontrolJobRows(file, moments.apply(tally), tally), options));
        }
        if (sample.stream().anyMatch(JobcompRows::begins)) {
            ColumnLayout layout = new ColumnLayout(JobcompRows.COLUMNS, false);
            return Optional.of(History.of(file, layout, tally -> new JobcompRows(file, tally), options));
        }
        return header(file)
                .or(() -> withoutHeader(file, sample, options.fields()))
                .map(header -> {
                    if (header.names().size() > MOST_COLUMNS) {
                        throw new InputException(
                                new Location(file.name(), header.line()),
                                "the table is past the limit of 1,000 columns",
                                "export only the columns that are needed");
                    }
                    ColumnLayout layout =
                            new ColumnLayout(header.names(), header.delimiter().isEmpty());
                    return History.of(file, layout, tally -> new MendedRows(file, header, tally), options);
                });
    }

    /** The file's header, read as sacct's field names. */
    public static Optional<Header> header(TextFile file) {
        // A row of jobs can hold a few such words by chance, but not mostly.
        return Header.find(file, Column::isKnown)
                .filter(header -> header.known() > 4
                        || 3 * header.known() >= header.names().size());
    }

    public static boolean isJson(TextFile file) {
        try (Reader characters = file.reader()) {
            return new Scanner(characters).findWithinHorizon(JSON_START, 256) != null;
        } catch (IOException e) {
            throw TextFile.unreadable(file.location(), e);
        }
    }

    /** The error for a file that is none of {@code kinds}. */
    public static InputException unrecognised(TextFile file, String kinds) {
        try (Lines lines = file.open()) {
            String first = lines.nextRecord("#;");
            if (first == null) {
                return new InputException(
                        file.location(), "the file has no jobs", "check that it is the file you meant");
            }

            if (first.chars().filter(next -> next == '|').count() > 3) {
                return new InputException(
                        lines.location(),
                        "the export has no header, and its columns are in no known order",
                        "name them in order, as in --fields JobID,User,Submit,Start,End,NCPUS");
            }
            if (first.strip().matches("JOBID +PARTITION .*")) {
                return new InputException(
                        lines.location(),
                        "squeue's table says too little of each job",
                        "run slurmlab snapshot, or save the output of scontrol show job or squeue --json");
            }
            return new InputException(
                    lines.location(),
                    "the file is not " + kinds + ": it begins " + Excerpts.quote(first),
                    "name the columns with --fields, or export with: " + EXPORT_COMMAND);
        }
    }

    private static List<String> sample(TextFile file) {
        List<String> sample = new ArrayList<>();
        try (Lines lines = file.open()) {
            for (String line = lines.nextRecord("#");
                    line != null && sample.size() < SAMPLE_ROWS;
                    line = lines.nextRecord("#")) {
                sample.add(line.substring(0, Math.min(line.length(), InputLimits.PIECES)));
            }
        }
        return sample;
    }

    private static Optional<Header> withoutHeader(TextFile file, List<String> sample, List<String> fields) {
        if (fields.isEmpty()) {
            return KNOWN_ORDERS.stream()
                    .flatMap(order -> fitting(sample, List.of(order.split(",", -1)), true).stream())
                    .findFirst();
        }
        List<String> names = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(String.join(",", fields));
        if (names.stream().noneMatch(Column::isKnown)) {
            throw new InputException(
                    Location.of("--fields"), "none of these is a field of sacct", "use: " + REPLAY_FIELDS);
        }
        return Optional.of(fitting(sample, names, true)
                .or(() -> fitting(sample, names, false))
                .orElseThrow(() -> new InputException(
                        new Location(file.name(), 1),
                        "the rows do not have the " + names.size() + " columns that --fields names",
                        "name every column, in the file's order")));
    }

    /** Finds the delimiter at which some row splits into the given columns. */
    private static Optional<Header> fitting(List<String> sample, List<String> names, boolean checkCells) {
        List<Kind> kinds = MendedRows.kindsOf(names);
        for (String line : sample) {
            List<String> delimiters = new ArrayList<>(DELIMITERS);
            Matcher afterId = Pattern.compile("[\\w.+]+([^\\w\\s\".\\[]{1,8})").matcher(line);
            if (afterId.lookingAt()) {
                delimiters.add(afterId.group(1));
            }
            for (String delimiter : delimiters) {
                List<String> cells = Cells.split(line, delimiter);
                boolean trailing = cells.size() == names.size() + 1 && line.endsWith(delimiter);
                boolean fits = checkCells
                        ? cells.size() >= names.size()
                                && new Alignment(kinds, trailing ? cells.subList(0, names.size()) : cells, delimiter)
                                        .isPossible()
                        : cells.size() == names.size();
                if (fits) {
                    boolean always = trailing && sample.stream().allMatch(row -> row.endsWith(delimiter));
                    return Optional.of(Header.given(
                            always
                                    ? Stream.concat(names.stream(), Stream.of(""))
                                            .toList()
                                    : names,
                            delimiter));
                }
            }
        }
        return Optional.empty();
    }
}
