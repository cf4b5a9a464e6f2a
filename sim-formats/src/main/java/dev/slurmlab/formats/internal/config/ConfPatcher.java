package dev.slurmlab.formats.internal.config;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.Spelling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Edits a site's own files, in memory, until they read as another site. After each round they are read again, since a line
 * may inherit from DEFAULT, or a partition take in every node.
 */
public final class ConfPatcher {
    private static final int MOST_ROUNDS = 8;

    private final Path main;
    private final ConfEditor editor;
    private final ReadOptions options;

    private ConfDifference difference;

    /** @param root the folder in which the diff is applied */
    public ConfPatcher(Path main, Path root, ReadOptions options, Function<ReadOptions, Site> reader, Site wanted) {
        this.main = main;
        this.options = options.withWarnings(Warnings.IGNORE);

        editor = new ConfEditor(root);
        difference = new ConfDifference(reader.apply(this.options), wanted);
        ReadOptions reading = this.options;
        for (int round = 0; round < MOST_ROUNDS && !difference.inWords().isEmpty(); round++) {
            edit(reading);
            reading = this.options.withFiles(options.files().with(editor.contents()));
            List<String> before = difference.inWords();
            difference = new ConfDifference(reader.apply(reading), wanted);
            if (difference.inWords().equals(before)) {
                break;
            }
        }
    }

    /** How two sites differ outside their accounts, as instructions. */
    public static List<String> differences(Site present, Site wanted) {
        return new ConfDifference(present, wanted).inWords();
    }

    public static Set<String> changedKeys(Site present, Site wanted) {
        return new ConfDifference(present, wanted).globals().keySet();
    }

    public byte[] diff() {
        return editor.diff();
    }

    /** What the diff does not bring about. */
    public List<String> left() {
        return difference.inWords();
    }

    private void edit(ReadOptions reading) {
        List<ConfLine> lines = ConfReader.read(main, reading);
        difference.globals().forEach((key, value) -> global(lines, key, value));
        List<ConfLine> companions = Stream.of(SiteText.GRES_CONF, TopologyFiles.CONF)
                .map(main::resolveSibling)
                .filter(Files::isRegularFile)
                .flatMap(file -> ConfReader.read(file, reading).stream())
                .toList();
        if (!new NodePatcher(editor, difference, lines, companions).step()) {
            partitions(lines);
        }
    }

    private void global(List<ConfLine> all, String key, String value) {
        List<ConfLine> lines = all.stream()
                .filter(line -> Catalogue.RECORDS.stream().noneMatch(line::is))
                .toList();
        List<ConfLine> own =
                lines.stream().filter(line -> Settings.of(line.all()).has(key)).toList();
        if (value.isEmpty()) {
            own.forEach(line -> editor.set(line.location(), key, ""));
        } else if (own.isEmpty()) {
            // It goes after the line whose key begins most like its own.
            lines.stream()
                    .filter(line -> editor.canEdit(line.location()))
                    .reduce((one, later) -> kinship(later, key) >= kinship(one, key)
                                    && (kinship(later, key) > 0
                                            || later.location().source().equals(main.toString()))
                            ? later
                            : one)
                    .or(() -> all.stream().findFirst())
                    .ifPresent(line -> editor.insertAfter(line.location(), ConfLine.word(key, value)));
        } else if (Catalogue.hasOptions(key)) {
            editor.change(own.get(own.size() - 1).location(), key, written -> withItems(written, key));
        } else {
            editor.set(own.get(own.size() - 1).location(), key, value);
        }
    }

    private static int kinship(ConfLine line, String key) {
        int shared = Strings.commonPrefix(Spelling.fold(line.head().key()), Spelling.fold(key))
                .length();
        return shared < "Sched".length() ? 0 : shared;
    }

    /** A list keeps its order and its line breaks: only the items that differ are touched. */
    private String withItems(String written, String key) {
        Set<String> before = ConfDifference.items(difference.present(), key);
        Set<String> after = ConfDifference.items(difference.wanted(), key);
        List<String> added = new ArrayList<>(Sets.difference(after, before));
        boolean quoted = written.startsWith("\"");
        String list = quoted ? written.substring(1, written.length() - 1) : written;
        for (String gone : Sets.difference(before, after)) {
            String name = gone.replaceFirst("=.*", "=");
            Optional<String> successor = added.stream()
                    .filter(item -> Spelling.fold(item).startsWith(Spelling.fold(name)) && name.endsWith("="))
                    .findFirst();
            String item = "(?<!\\w)" + Pattern.quote(ConfEditor.bytes(gone)) + "(?![\\w=.])";
            String next = successor.isPresent()
                    ? list.replaceAll(item, Matcher.quoteReplacement(ConfEditor.bytes(successor.get())))
                    : list.replaceAll("," + item + "|" + item + ",?", "");
            if (!next.equals(list)) {
                successor.ifPresent(added::remove);
            }
            list = next;
        }
        String whole = Stream.concat(
                        Stream.of(list.replaceFirst(",$", "")), added.stream().map(ConfEditor::bytes))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(","));
        return quoted ? '"' + whole + '"' : whole;
    }

    private void partitions(List<ConfLine> all) {
        List<ConfLine> lines =
                all.stream().filter(line -> line.is(Catalogue.PARTITION)).toList();
        lines.stream()
                .filter(line ->
                        difference.removedPartitions().contains(line.head().value()))
                .forEach(line -> editor.remove(line.location()));
        for (Partition partition : difference.wanted().cluster().partitions()) {
            Map<String, String> attributes = difference.attributes(partition);
            Optional<ConfLine> own = Streams.findLast(
                    lines.stream().filter(line -> line.head().value().equals(partition.name())));
            if (own.isEmpty()) {
                editor.insertAfter(
                        lines.get(lines.size() - 1).location(),
                        ConfLine.word(Catalogue.PARTITION, partition.name()) + " " + ConfDifference.words(attributes));
                continue;
            }
            Location line = own.get().location();
            attributes.computeIfPresent(
                    "Nodes",
                    (key, list) -> inWrittenOrder(own.get().attributes().text(key, ""), partition.nodes()));
            if (own.get().attributes().has("Priority")
                    && attributes.keySet().stream().anyMatch(key -> key.startsWith("Priority"))) {
                // It stands for both, and would overrule either.
                editor.set(line, "Priority", "");
                attributes.putIfAbsent("PriorityTier", Integer.toString(partition.priorityTier()));
                attributes.putIfAbsent("PriorityJobFactor", Integer.toString(partition.priorityJobFactor()));
            }
            attributes.forEach((key, value) -> {
                if (value.isEmpty() && !own.get().attributes().has(key)) {
                    disinherit(line, key);
                } else {
                    editor.set(line, key.equals("OverSubscribe") ? "OverSubscribe|Shared" : key, value);
                }
            });
        }
    }

    /** A list of nodes that differs as little as it can from the one that was written. */
    private static String inWrittenOrder(String written, List<String> nodes) {
        List<String> series = HostList.expand(written).stream()
                .map(name -> name.replaceAll("\\d+", ""))
                .distinct()
                .toList();
        return HostList.compress(nodes.stream()
                .sorted(Comparator.comparingInt((String name) ->
                                Math.floorMod(series.indexOf(name.replaceAll("\\d+", "")), series.size() + 1))
                        .thenComparing(HostList.NATURAL_ORDER))
                .toList());
    }

    /** Overrules what a line takes from DEFAULT. Slurm takes a blank only for some kinds of value. */
    private void disinherit(Location line, String key) {
        if (key.matches("Allo[wc].*")) {
            editor.set(line, key, "ALL");
        } else if (key.contains("MemPer")) {
            editor.set(line, key, "0");
        } else if (key.equals("DefaultTime")) {
            editor.set(line, key, "NONE");
        } else if (key.matches("Deny.*|QOS|TRESBillingWeights|Alternate")) {
            editor.blank(line, key);
        }
    }
}
