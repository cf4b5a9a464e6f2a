package dev.slurmlab.integration.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.cli.Checkout;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.sbatch.SbatchOption;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.settings.Support;
import dev.slurmlab.formats.text.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps docs/settings.md true to the catalogue, and the catalogue true to the code. */
class SettingsPageTest {
    private static final Path PAGE = Checkout.ROOT.resolve("docs/settings.md");

    @Test
    void thePageHoldsTheCatalogueAndTheOptionsOfSbatch() throws IOException {
        String page = Files.readString(PAGE);
        String expected = page.substring(0, page.indexOf("\n## ")) + lists();
        if (System.getenv("UPDATE_DOCS") != null) {
            Files.writeString(PAGE, expected);
        }

        assertThat(Files.readString(PAGE))
                .as("rerun this test with UPDATE_DOCS=1")
                .isEqualTo(expected);
    }

    private static String lists() {
        Map<String, Map<Support, Map<String, List<String>>>> scopes = new LinkedHashMap<>();
        Catalogue.entries().forEach(entry -> add(scopes, entry.scope(), entry.support(), entry.note(), entry.name()));
        SbatchOption.all()
                .forEach(option -> add(
                        scopes,
                        "sbatch, srun, salloc",
                        Support.valueOf(option.status().name()),
                        option.note(),
                        "--" + option.name()));
        StringBuilder text = new StringBuilder();
        scopes.forEach((scope, statuses) -> {
            text.append("\n## ").append(scope).append('\n');
            statuses.forEach((status, notes) -> {
                List<String> items = notes.entrySet().stream()
                        .map(note -> String.join(", ", note.getValue())
                                + (note.getKey().isEmpty() ? "" : ": " + note.getKey()))
                        .toList();
                String label = Character.toUpperCase(status.label().charAt(0))
                        + status.label().substring(1);
                text.append("\n**%s:**%s%s\n"
                        .formatted(label, items.size() == 1 ? " " : "\n\n- ", String.join("\n- ", items)));
            });
        });
        return text.toString();
    }

    private static void add(
            Map<String, Map<Support, Map<String, List<String>>>> scopes,
            String scope,
            Support status,
            String note,
            String name) {
        scopes.computeIfAbsent(scope, key -> new TreeMap<>())
                .computeIfAbsent(status, key -> new LinkedHashMap<>())
                .computeIfAbsent(note, key -> new ArrayList<>())
                .add("`" + name + "`");
    }

    @Test
    void whatAPluginReadsIsInTheCatalogueAsModelled() {
        List<String> followed = Catalogue.entries().stream()
                .filter(SettingsPageTest::isFollowed)
                .map(entry -> Spelling.fold(entry.path()))
                .toList();

        assertThat(Simulation.findPlugins(List.of(), Warnings.IGNORE).stream()
                        .flatMap(plugin -> plugin.options().stream()))
                .filteredOn(option -> !followed.contains(Spelling.fold(option)))
                .isEmpty();
    }

    @Test
    void whatIsModelledIsNamedInTheCode() throws IOException {
        Set<String> words = new HashSet<>();
        for (String module : List.of(
                "sim-api",
                "sim-engine",
                "sched-backfill",
                "job-submit-lua",
                "select-common",
                "select-linear",
                "select-cons-tres",
                "priority-multifactor")) {
            addWords(Checkout.ROOT.resolve(module + "/src/main/java"), words);
        }
        addWords(Checkout.ROOT.resolve("sim-formats/src/main/java/dev/slurmlab/formats/energy"), words);
        // The readers turn these into the fields of nodes and partitions, or act on them themselves.
        Set<String> ofReaders = new HashSet<>(words);
        addWords(Checkout.ROOT.resolve("sim-formats/src/main/java/dev/slurmlab/formats/internal/config"), ofReaders);
        Simulation.findPlugins(List.of(), Warnings.IGNORE)
                .forEach(plugin -> plugin.options()
                        .forEach(option -> words.add(Spelling.fold(option.substring(option.indexOf('.') + 1)))));

        assertThat(Catalogue.entries().stream()
                        .filter(entry -> entry.support() == Support.MODELLED && !Catalogue.hasOptions(entry.name()))
                        .filter(entry -> !isNamed(Spelling.fold(entry.name()), words))
                        .filter(entry -> !(isForReaders(entry) && ofReaders.contains(Spelling.fold(entry.name()))))
                        .map(Catalogue.Entry::path))
                .isEmpty();
    }

    /** A name may be put together from two parts, as DefMem and PerCPU are. */
    private static boolean isNamed(String name, Set<String> words) {
        return words.contains(name)
                || IntStream.range(5, name.length() - 4)
                        .anyMatch(cut -> words.contains(name.substring(0, cut)) && words.contains(name.substring(cut)));
    }

    private static boolean isForReaders(Catalogue.Entry entry) {
        return Stream.of(Catalogue.NODE, Catalogue.PARTITION, "TopologyPlugin").anyMatch(entry.scope()::equals)
                || Stream.of("ClusterName", "EventsFile", "PluginDir").anyMatch(entry.name()::equals);
    }

    private static boolean isFollowed(Catalogue.Entry entry) {
        return entry.support() == Support.MODELLED || entry.support() == Support.APPROXIMATED;
    }

    /** Strings and constants, but not comments. */
    private static void addWords(Path sources, Set<String> words) throws IOException {
        Pattern word = Pattern.compile("\"([\\w/]+)\"|\\b([A-Z_]{3,})\\b");
        try (Stream<Path> files = Files.walk(sources)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String code = Files.readString(file).replaceAll("(?s)/\\*.*?\\*/|(?-s:// .*)", "");
                word.matcher(code)
                        .results()
                        .forEach(found -> words.add(Spelling.fold(found.group().replace("\"", ""))));
            }
        }
    }
}
