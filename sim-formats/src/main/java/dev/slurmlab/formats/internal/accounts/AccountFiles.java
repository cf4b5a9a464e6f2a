package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Recognises account files by their content, and reads them in the order in which they build on each other. */
public final class AccountFiles {
    private static final int MAX_LINES = 2_000_000;
    private static final long MAX_CHARS = 1L << 27;
    private static final Pattern JSON_KEYS = Pattern.compile("\"(?:associations|qos|QOS|accounts|users)\" *: *\\[");
    private static final Pattern ADDS_USER = Pattern.compile("(?i)(?:^|\\s)(?:add|cre\\w*+)\\s++(?:-i\\s++)?u\\w*+\\s");

    /** In the order of reading. */
    private enum Kind {
        QOS,
        JSON,
        DUMP,
        ASSOCIATIONS,
        USERS,
        SCRIPT,
        SHARES,
        EVENTS,
        RESERVATIONS
    }

    private AccountFiles() {}

    /** Whether the file is an export of sacctmgr or sshare, as opposed to a script or anything else that a folder may hold. */
    public static boolean isExport(TextFile file) {
        return kind(file)
                .filter(kind -> switch (kind) {
                    case SCRIPT -> false;
                    case JSON ->
                        JSON_KEYS.matcher(String.join("", FileHead.lines(file))).find();
                    case QOS -> Listings.isMostlyKnown(table(file), QosFields::knows);
                    case ASSOCIATIONS -> Listings.isMostlyKnown(table(file), AssociationFields::knows);
                    default -> true;
                })
                .isPresent();
    }

    /** Whether the file is a table of several clusters, none of which has this name. */
    public static boolean isOfOtherClusters(TextFile file, String cluster) {
        Set<String> named =
                kind(file).equals(Optional.of(Kind.ASSOCIATIONS)) ? table(file).clusters() : Set.of();
        return !cluster.isEmpty() && named.size() > 1 && !named.contains(cluster);
    }

    /** Whether the file is sshare's, whose usage is that of the moment at which it was run. */
    public static boolean showsUsage(TextFile file) {
        return kind(file).equals(Optional.of(Kind.SHARES));
    }

    /** Whether the file defines users, rather than adjusting those of another. */
    public static boolean definesUsers(TextFile file) {
        return switch (kind(file).orElse(Kind.QOS)) {
            case DUMP, ASSOCIATIONS -> true;
            case JSON -> String.join("", FileHead.lines(file)).contains("\"associations\"");
            case SCRIPT ->
                file.readLines().stream()
                        .anyMatch(line -> !line.stripLeading().startsWith("#")
                                && ADDS_USER.matcher(line).find());
            default -> false;
        };
    }

    /** Fills the book, and returns the {@code known} commands with the outages and reservations that the files list. */
    public static List<AdminCommand> read(
            List<TextFile> files, List<AdminCommand> known, String cluster, AccountBook book, ReadOptions options) {
        Map<Kind, List<TextFile>> byKind = new EnumMap<>(Kind.class);
        for (TextFile file : files) {
            Kind kind = kind(file)
                    .orElseThrow(
                            () -> new InputException(
                                    new Location(file.name(), 1),
                                    "this is not an account file",
                                    "give sacctmgr commands, a sacctmgr dump, or the output of 'sacctmgr -P show qos|assoc|event|reservation' or 'sshare -aP' with its header"));
            byKind.computeIfAbsent(kind, key -> new ArrayList<>()).add(file);
        }
        Tally tally = new Tally(options);
        Listings listings = new Listings(book, cluster, tally);
        List<AdminCommand> commands = new ArrayList<>(known);
        List<ReservationLog.Row> reservations = new ArrayList<>();
        byKind.forEach((kind, ofKind) -> {
            for (TextFile file : ofKind) {
                switch (kind) {
                    case QOS -> listings.readQos(table(file));
                    case JSON -> JsonAccounts.read(file, cluster, book, tally);
                    case DUMP -> Dump.read(file, book);
                    case ASSOCIATIONS -> listings.readAssociations(table(file));
                    case USERS -> listings.readUsers(table(file));
                    case SCRIPT -> new Script(book, cluster, tally).run(file);
                    case SHARES -> listings.readShares(table(file));
                    case EVENTS -> commands.addAll(Outages.read(table(file), cluster, options.zone(), tally));
                    case RESERVATIONS ->
                        reservations.addAll(ReservationLog.read(table(file), cluster, options.zone(), tally));
                }
                tally.report();
            }
        });
        return ReservationLog.merged(commands, reservations, options.zone());
    }

    private static ShownTable table(TextFile file) {
        return ShownTable.find(file, FileHead.lines(file)).orElseThrow();
    }

    private static Optional<Kind> kind(TextFile file) {
        List<String> head = FileHead.lines(file);
        List<String> code = head.stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        if (!code.isEmpty() && code.get(0).startsWith("{")) {
            String text = String.join("", code);
            return !text.contains("\"jobs\": [") && !text.contains("\"jobs\":[")
                    ? Optional.of(Kind.JSON)
                    : Optional.empty();
        }
        if (code.stream().anyMatch(Dump::isEntry)) {
            return Optional.of(Kind.DUMP);
        }
        Optional<Kind> listing = ShownTable.find(file, head).flatMap(AccountFiles::kind);
        boolean script = code.isEmpty()
                || file.name().endsWith(".script")
                || code.stream().anyMatch(ScriptCommand::isCommand);
        return listing.isPresent() || !script ? listing : Optional.of(Kind.SCRIPT);
    }

    private static Optional<Kind> kind(ShownTable table) {
        if (table.has("jobid", "jobidraw", "jobname", "submit", "runtime")) {
            return Optional.empty();
        }
        if (table.has("name") && table.has("timestart", "start") && table.has("timeend", "end")) {
            return Optional.of(Kind.RESERVATIONS);
        }
        if (table.has("nodename")) {
            return table.has("timestart", "start") ? Optional.of(Kind.EVENTS) : Optional.empty();
        }
        if (table.has("account")) {
            return Optional.of(table.has("rawusage") ? Kind.SHARES : Kind.ASSOCIATIONS);
        }
        if (table.has("name")) {
            return Optional.of(Kind.QOS);
        }
        return table.has("defacct", "defaultaccount") ? Optional.of(Kind.USERS) : Optional.empty();
    }

    /** Of the clusters in a file, the one that slurm.conf names, or the only one. */
    public static String choose(String cluster, Set<String> inFile, Location where) {
        List<String> named = inFile.stream().filter(name -> !name.isEmpty()).toList();
        if (named.size() > 1 && !named.contains(cluster)) {
            throw new InputException(
                    where,
                    "the file covers the clusters " + Excerpts.brief(String.join(", ", named))
                            + ", and none is the ClusterName '" + cluster + "'",
                    "choose one with --set ClusterName=" + Excerpts.brief(named.get(0)));
        }
        return named.size() == 1 ? named.get(0) : cluster;
    }

    /** Gives each line to an action, and places its mistakes. */
    static void eachLine(TextFile file, BiConsumer<String, Location> action) {
        long chars = 0;
        try (Lines lines = file.open()) {
            for (String line = lines.next(); line != null; line = lines.next()) {
                try {
                    chars += line.length();
                    checkSize(lines.location(), chars);
                    action.accept(FileHead.withPlainBlanks(line), lines.location());
                } catch (InputException e) {
                    throw e.at(lines.location());
                }
            }
        }
    }

    /** Refuses a file that has gone on too long by this line. */
    static void checkSize(Location line, long chars) {
        AccountBook.requireRoom(line.line(), MAX_LINES, "lines");
        AccountBook.requireRoom(chars, MAX_CHARS, "characters");
    }
}
