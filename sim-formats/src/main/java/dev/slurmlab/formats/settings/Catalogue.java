package dev.slurmlab.formats.settings;

import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.formats.text.TextFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Every key of slurm.conf and sim.conf, with the options and attributes under it, as catalogue.txt lists them. */
public final class Catalogue {
    public static final String SLURM_CONF = "slurm.conf";
    public static final String SIM_CONF = "sim.conf";
    public static final String NODE = "NodeName";
    public static final String PARTITION = "PartitionName";

    /** The keys that begin a line about nodes or partitions. */
    public static final List<String> RECORDS = List.of(NODE, PARTITION, "NodeSet", "DownNodes");

    private static final Map<String, Map<String, Entry>> SCOPES = load();

    /**
     * One key, option or attribute.
     *
     * @param scope a file, a kind of record, or the key whose value lists it
     * @param valued whether an option of a list is written {@code name=value}
     */
    public record Entry(String scope, String name, boolean valued, Support support, String note) {
        /** The name as {@code --set} and {@code Plugin.options} spell it. */
        public String path() {
            return scope.equals(SLURM_CONF) || scope.equals(SIM_CONF) ? name : scope + "." + name;
        }
    }

    private Catalogue() {}

    /** A key of slurm.conf or sim.conf. */
    public static Optional<Entry> key(String name) {
        return find(SLURM_CONF, name).or(() -> find(SIM_CONF, name));
    }

    public static Optional<Entry> find(String scope, String name) {
        return Optional.ofNullable(scope(scope).get(Spelling.fold(name)));
    }

    /** Whether the value of a key is made of options that have entries of their own. */
    public static boolean hasOptions(String key) {
        return key(key).isPresent() && !scope(key).isEmpty();
    }

    public static List<String> keys() {
        return Stream.concat(names(SLURM_CONF).stream(), names(SIM_CONF).stream())
                .toList();
    }

    public static List<String> names(String scope) {
        return scope(scope).values().stream().map(Entry::name).toList();
    }

    public static List<Entry> entries() {
        return SCOPES.values().stream()
                .flatMap(scope -> scope.values().stream())
                .toList();
    }

    private static Map<String, Entry> scope(String name) {
        return SCOPES.getOrDefault(Spelling.fold(name), Map.of());
    }

    private static Map<String, Map<String, Entry>> load() {
        Map<String, Map<String, Entry>> scopes = new LinkedHashMap<>();
        String scope = "";
        // An indented line continues the one before.
        String text = TextFile.ofResource(Catalogue.class, "catalogue.txt").text();
        for (String line : text.replace("\n ", " ").lines().toList()) {
            if (line.startsWith("[")) {
                scope = line.substring(1, line.length() - 1);
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                add(scope, line, scopes.computeIfAbsent(Spelling.fold(scope), name -> new LinkedHashMap<>()));
            }
        }
        return scopes;
    }

    private static void add(String scope, String line, Map<String, Entry> entries) {
        String[] fields = line.split("\\|", -1);
        Support support = Support.valueOf(fields[0].strip());
        String note = fields.length > 2 ? fields[2].strip() : "";
        for (String word : fields[1].split(" ", -1)) {
            boolean valued = word.endsWith("=");
            String name = valued ? word.substring(0, word.length() - 1) : word;
            if (!name.isEmpty()
                    && entries.put(Spelling.fold(name), new Entry(scope, name, valued, support, note)) != null) {
                throw new IllegalStateException(name + " is listed twice under " + scope);
            }
        }
    }
}
