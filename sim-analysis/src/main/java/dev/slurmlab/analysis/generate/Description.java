package dev.slurmlab.analysis.generate;

import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What a workload is to look like: a description file, as docs/generate.md lists its keys.
 *
 * @param qos the QOSName lines, each a name and then sacctmgr's options
 */
public record Description(Settings settings, List<Settings> classes, List<List<Setting>> qos) {
    private static final List<String> KEYS = List.of(
            "Load",
            "Days",
            "Jobs",
            "Seed",
            "Start",
            "Users",
            "Accounts",
            "UserSkew",
            "DailyPeak",
            "PeakHour",
            "Weekend");

    /** Reads a description; an empty one stands for a general mix. */
    public static Description parse(String source, String text) {
        List<Setting> settings = new ArrayList<>();
        List<Setting> classDefaults = new ArrayList<>();
        List<Settings> classes = new ArrayList<>();
        List<List<Setting>> qos = new ArrayList<>();
        for (List<Setting> line : Words.lines(source, text)) {
            Setting first = line.get(0);
            if (first.key().equalsIgnoreCase("QOSName")) {
                qos.add(line);
            } else if (!first.key().equalsIgnoreCase("JobClass")) {
                Words.requireKnown(
                        line, Stream.concat(KEYS.stream(), lineKinds(line)).toList());
                settings.addAll(line);
            } else if (first.value().equalsIgnoreCase("DEFAULT")) {
                Words.requireKnown(line, JobClass.KEYS);
                classDefaults.addAll(line);
            } else {
                Words.requireKnown(line, JobClass.KEYS);
                classes.add(Settings.of(
                        Stream.concat(classDefaults.stream(), line.stream()).toList()));
            }
        }
        return new Description(Settings.of(settings), classes, qos);
    }

    /** The keys that begin lines of their own, to be suggested only where one could stand. */
    private static Stream<String> lineKinds(List<Setting> line) {
        return line.size() > 1 && KEYS.stream().anyMatch(line.get(0).key()::equalsIgnoreCase)
                ? Stream.of()
                : Stream.of("JobClass", "QOSName");
    }

    /** Sets general keys. Giving a length alone, as Days or Jobs, replaces the length that the file gave. */
    public Description with(List<Setting> overrides) {
        Settings given = Settings.of(overrides);
        boolean length = given.has("Days") || given.has("Jobs");
        boolean both = given.has("Days") && given.has("Jobs");
        Stream<Setting> kept = settings.all().stream()
                .filter(setting -> !(length
                        && List.of("days", "jobs").contains(setting.key().toLowerCase(Locale.ROOT))))
                .filter(setting -> !(both && setting.key().equalsIgnoreCase("Load")));
        return new Description(
                Settings.of(Stream.concat(kept, overrides.stream()).toList()), classes, qos);
    }

    public long seed() {
        return settings.number("Seed", 1, Long.MIN_VALUE, Long.MAX_VALUE);
    }
}
