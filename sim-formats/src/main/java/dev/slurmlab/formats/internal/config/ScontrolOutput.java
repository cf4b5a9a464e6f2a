package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.formats.internal.accounts.FileHead;
import dev.slurmlab.formats.internal.accounts.Outages;
import dev.slurmlab.formats.internal.accounts.ReservationLog;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads what {@code scontrol show config}, {@code node}, {@code partition}, {@code reservation}, {@code licenses} and {@code topology} print. */
public final class ScontrolOutput {
    static final String CONFIG = "config";

    private static final Pattern RECORD = Pattern.compile(
            "(NodeName|PartitionName|ReservationName|LicenseName|SwitchName|BlockName|AggregatedBlock)=.*",
            Pattern.DOTALL);
    private static final Pattern KEY = Pattern.compile("(?<!\\S)([A-Za-z][\\w/]*+)=");
    private static final Pattern CONFIG_LINE =
            Pattern.compile("([A-Za-z]\\w*+)(?:\\[\\d+])? *+= *+(.*)", Pattern.DOTALL);
    private static final Pattern SIGN = Pattern.compile(
            "(?m)^(?:Configuration data as of |ReservationName=|LicenseName=|No reservations in the system|SLURM_VERSION +=)"
                    + "|^[^#\\n]*?[ \\t](?:CPUTot|TotalCPUs|TotalNodes|Level|BlockIndex)=\\d");
    private static final String AS_OF = "Configuration data as of ";
    private static final Pattern REASON_TIME = Pattern.compile("@([\\dT:-]+)](?!.*@[\\dT:-]+])");
    private static final Set<String> UNSET = Set.of("", "(null)", "N/A", "n/a", "n/s", "(null type)");
    private static final Set<String> NOT_SETTINGS = Set.of(
            "BOOT_TIME", "HASH_VAL", "NEXT_JOB_ID", "SLURM_CONF", "LicensesUsed", "MULTIPLE_SLURMD", "PluginDir");
    private static final Set<String> FREE_TEXT = Set.of("Reason", "Comment", "Extra");
    public static final List<String> NODE_KEYS = List.of(
            "CPUTot",
            "Sockets",
            "CoresPerSocket",
            "ThreadsPerCore",
            "RealMemory",
            "TmpDisk",
            "Weight",
            "AvailableFeatures",
            "Features",
            "Gres",
            "CoreSpecCount",
            "CPUSpecList",
            "RestrictedCoresPerGPU",
            "MemSpecLimit");
    public static final List<String> RESERVATION_KEYS =
            List.of("StartTime", "EndTime", "Nodes", "Users", "Groups", "Accounts", "Licenses", "Flags");

    private final SiteDraft draft;
    private final ReadOptions options;
    private final Map<Settings, List<Setting>> namesByHardware = new LinkedHashMap<>();
    private final StringBuilder record = new StringBuilder();
    private Location recordStart = Location.NONE;
    private boolean inPluginSection;
    private int records;
    private int partitions;

    private ScontrolOutput(SiteDraft draft, ReadOptions options) {
        this.draft = draft;
        this.options = options;
    }

    static boolean recognises(TextFile file) {
        return SIGN.matcher(String.join("\n", FileHead.lines(file))).find();
    }

    /** What the file begins by showing: NodeName, PartitionName and so on, or the configuration. */
    static String kind(TextFile file) {
        for (String line : FileHead.lines(file)) {
            Matcher record = RECORD.matcher(line);
            if (record.matches() || CONFIG_LINE.matcher(line).matches()) {
                return record.matches() ? record.group(1) : CONFIG;
            }
        }
        return "";
    }

    static void read(TextFile file, SiteDraft draft, ReadOptions options) {
        ScontrolOutput output = new ScontrolOutput(draft, options);
        try (Lines lines = file.open()) {
            for (String line = lines.next(); line != null; line = lines.next()) {
                ConfLine.requireText(line, lines.location());
                output.accept(FileHead.withPlainBlanks(line), lines.location());
            }
        }
        output.endRecord();
        output.namesByHardware.forEach((hardware, names) -> {
            String list = names.stream().map(Setting::value).collect(Collectors.joining(","));
            draft.addConf(List.of(new ConfLine(Attributes.valued(names.get(0), list), hardware.all())));
        });
    }

    private void accept(String line, Location where) {
        if (RECORD.matcher(line).matches()) {
            endRecord();
            ConfigLimits.check(++records, ConfigLimits.NODES + ConfigLimits.PARTITIONS, "records", where);
            recordStart = where;
            record.append(line);
        } else if (record.length() > 0 && (line.isBlank() || Character.isWhitespace(line.charAt(0)))) {
            record.append(line);
            ConfigLimits.check(record.length(), ConfigLimits.LINE_CHARS, "characters in a record", where);
        } else {
            endRecord();
            if (line.startsWith(AS_OF)) {
                draft.shownAt(
                        new Setting("the date", line.substring(AS_OF.length()).strip(), where).parse(this::moment));
            }
            // The settings of cgroup.conf and the like follow those of slurm.conf, under titles of their own.
            inPluginSection = !line.startsWith("Configuration data")
                    && (inPluginSection || line.strip().endsWith("Configuration:"));
            Matcher setting = CONFIG_LINE.matcher(line.strip());
            if (!inPluginSection && setting.matches()) {
                addGlobal(new Setting(setting.group(1), setting.group(2), where));
            }
        }
    }

    /** SLURM_TIME_FORMAT may have printed anything, and then the time is unknown. */
    private long moment(String text) {
        return text.matches("\\d{9,11}|\\d{4}-[01]\\d-[0-3]\\dT[\\d:]{8}")
                ? Times.parsePast(text, 0, options.zone())
                : Times.UNKNOWN;
    }

    private void addGlobal(Setting shown) {
        if (shown.key().equals("AccountingStorageType") && UNSET.contains(shown.value())) {
            draft.globals().put(Attributes.valued(shown, "accounting_storage/none"));
        }
        if (UNSET.contains(shown.value()) || NOT_SETTINGS.contains(shown.key())) {
            return;
        }
        if (Catalogue.RECORDS.stream().anyMatch(shown.key()::equalsIgnoreCase)) {
            throw shown.invalid("is no line of 'scontrol show config'", "export it again, whole");
        }
        switch (shown.key()) {
            case "SLURM_VERSION" -> draft.globals().put(Attributes.named(shown, "SlurmVersion"));
            case "JobDefaults" -> jobDefaults(shown).forEach(draft.globals()::put);
            default ->
                draft.globals()
                        .put(Attributes.valued(
                                shown, shown.value().replaceFirst("^(\\d+) (?:u?secs?|min|nodes/min|percent)$", "$1")));
        }
    }

    private static List<Setting> jobDefaults(Setting list) {
        return Settings.of(List.of(list)).options(list.key()).all().stream()
                .filter(setting -> Catalogue.key(setting.key()).isPresent())
                .toList();
    }

    private void endRecord() {
        if (record.length() == 0) {
            return;
        }
        List<Setting> shown = split(record.toString());
        record.setLength(0);
        Setting name = shown.get(0);
        Attributes attributes = new Attributes(shown.stream()
                .skip(1)
                .filter(setting ->
                        !UNSET.contains(setting.value()) && !setting.key().contains("/"))
                .toList());
        switch (name.key()) {
            case "NodeName" -> addNode(name, attributes);
            case "PartitionName" -> addPartition(name, attributes);
            case "SwitchName" -> draft.addTopology(new ConfLine(name, attributes.all()));
            case "BlockName", "AggregatedBlock" -> addBlock(name, attributes);
            case "LicenseName" -> addLicense(name, attributes);
            default -> addReservation(name, attributes);
        }
    }

    /** Values are not quoted and may hold blanks, so each runs to the next key. */
    private List<Setting> split(String text) {
        List<Setting> settings = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        Matcher key = KEY.matcher(text);
        for (boolean more = key.find(); more; ) {
            String name = key.group(1);
            int from = key.end();
            // Free text comes last, and may quote any key.
            do {
                more = key.find();
            } while (more
                    && FREE_TEXT.contains(name)
                    && !(FREE_TEXT.contains(key.group(1)) && !seen.contains(key.group(1))));
            if (seen.add(name)) {
                settings.add(new Setting(
                        name,
                        text.substring(from, more ? key.start() : text.length()).strip(),
                        recordStart));
            }
        }
        return settings;
    }

    private void addNode(Setting name, Attributes shown) {
        if (!shown.has("CPUTot")) {
            throw name.invalid("has no CPUTot", "export it again, whole, with: scontrol show node");
        }
        Attributes hardware = new Attributes(
                NODE_KEYS.stream().flatMap(key -> shown.get(key).stream()).toList());
        hardware.rename("CPUTot", "CPUs");
        // scontrol appends the cores, as in 2(0-3,8-11).
        hardware.get("RestrictedCoresPerGPU")
                .ifPresent(count ->
                        hardware.put(Attributes.valued(count, count.value().replaceFirst("\\(.*", ""))));
        hardware.rename("AvailableFeatures", "Features");
        String flags = shown.get("State").map(Setting::value).orElse("");
        if (flags.contains("CLOUD") || flags.contains("FUTURE")) {
            hardware.put(new Setting("State", flags.contains("FUTURE") ? "FUTURE" : "CLOUD", name.location()));
        }
        namesByHardware
                .computeIfAbsent(hardware.toSettings(), key -> new ArrayList<>())
                .add(name);
        ConfigLimits.check(
                namesByHardware.size(),
                ConfigLimits.TOTAL_SETTINGS / NODE_KEYS.size(),
                "kinds of node",
                name.location());
        Outages.stateOf(flags).ifPresent(state -> {
            String reason =
                    shown.get("Reason").map(Setting::value).orElse("").replaceFirst(" ?\\[[^\\[@]*+@[\\dT:-]+].*", "");
            Matcher since =
                    REASON_TIME.matcher(shown.get("Reason").map(Setting::value).orElse(""));
            draft.addSnapshotState(
                    new ConfLine(
                            Attributes.named(name, "DownNodes"),
                            List.of(Attributes.of("State", state), Attributes.of("Reason", reason))),
                    since.find() ? moment(since.group(1)) : Times.UNKNOWN);
        });
    }

    private void addPartition(Setting name, Attributes shown) {
        shown.take("JobDefaults").ifPresent(list -> jobDefaults(list).forEach(shown::put));
        List.of("TotalCPUs", "TotalNodes", "TRES", "NodeSets", "NodeIndices").forEach(shown::remove);
        List.of("SuspendTime", "SuspendTimeout", "ResumeTimeout").forEach(key -> shown.dropIf(key, "GLOBAL"));
        // A partition without a PreemptMode of its own shows the cluster's, though GANG belongs to the cluster alone.
        shown.dropIf(
                "PreemptMode",
                draft.globals().get("PreemptMode").map(Setting::value).orElse(""));
        shown.get("PreemptMode")
                .ifPresent(
                        mode -> shown.put(Attributes.valued(mode, mode.value().replaceAll("GANG,?|,GANG", ""))));
        ConfigLimits.check(++partitions, ConfigLimits.PARTITIONS, "partitions", name.location());
        draft.addConf(List.of(new ConfLine(name, shown.all())));
    }

    /** A group of blocks shows only that its size is one of BlockSizes. */
    private void addBlock(Setting name, Attributes shown) {
        if (name.key().equals("BlockName")) {
            draft.addTopology(new ConfLine(name, shown.get("Nodes").stream().toList()));
        }
        shown.get("BlockSize")
                .ifPresent(size -> draft.addTopology(new ConfLine(Attributes.named(size, "BlockSizes"), List.of())));
    }

    /** The configuration lists only local licences; those of the database are remote. */
    private void addLicense(Setting name, Attributes shown) {
        long total = shown.get("Total")
                .orElseThrow(() -> name.invalid("has no Total", "export it again, whole, with: scontrol show licenses"))
                .asLong(0, Long.MAX_VALUE);
        draft.globals().addLicense(name, total);
    }

    private void addReservation(Setting name, Attributes shown) {
        Attributes kept = new Attributes(RESERVATION_KEYS.stream()
                .flatMap(key -> shown.get(key).stream())
                .toList());
        long start = time(name, kept, "StartTime");
        long end = Math.max(start, time(name, kept, "EndTime"));
        Settings times = ReservationLog.during(Settings.NONE, new TimeSpan(start, end), options.zone());
        if (kept.get("Flags")
                .filter(flags -> flags.value().contains("TIME_FLOAT"))
                .isPresent()) {
            // It keeps its distance from the present, which was the export's.
            if (draft.exportedAt() == Times.UNKNOWN) {
                options.warnings()
                        .warn(
                                name.location(),
                                "the floating reservation " + name.value()
                                        + " is left out, for no file says when it was exported; add the output of 'scontrol show config'");
                return;
            }
            long ahead = Math.max(0, start - draft.exportedAt());
            times = Settings.of("StartTime=now+" + ahead, "EndTime=now+" + (ahead + end - start));
        }
        times.all().forEach(kept::put);
        kept.take("Flags")
                .ifPresent(flags -> kept.replace(Attributes.valued(
                        flags,
                        flags.asList().stream()
                                .filter(flag -> !flag.equals("SPEC_NODES") && !flag.equals("ALL_NODES"))
                                .collect(Collectors.joining(",")))));
        if (shown.has("CoreIDs")) {
            shown.get("CoreCnt").ifPresent(kept::put);
        }
        draft.addCommand(new AdminCommand(
                0, AdminCommand.Verb.CREATE_RESERVATION, List.of(name.value()), kept.toSettings(), Location.NONE));
    }

    private long time(Setting name, Attributes shown, String key) {
        return shown.get(key)
                .orElseThrow(
                        () -> name.invalid("has no " + key, "export it again, whole, with: scontrol show reservation"))
                .parse(text -> {
                    long time = Times.parsePast(text, 0, options.zone());
                    if (time < 0) {
                        throw new InputException(
                                "'" + Excerpts.brief(text) + "' is not a time", "export it again, whole");
                    }

                    return time;
                });
    }
}
