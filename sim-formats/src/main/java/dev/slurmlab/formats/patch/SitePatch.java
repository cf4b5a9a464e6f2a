package dev.slurmlab.formats.patch;

import com.google.common.collect.ImmutableMap;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.internal.accounts.AccountCommands;
import dev.slurmlab.formats.internal.config.ConfPatcher;
import dev.slurmlab.formats.internal.config.SiteFolder;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.SiteInputs;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What an administrator applies to turn one site into another, and what undoes it. It only reads the site's files. */
public final class SitePatch {
    public static final String DIFF = "change.diff";
    public static final String STEPS = "steps.txt";
    public static final List<String> FILES = List.of(DIFF, "apply.sh", "undo.sh", STEPS);

    /** How {@link #STEPS} begins. */
    public static final String HEADING = "Made by slurmlab patch.";

    /** Before 23.11, {@code scontrol reconfigure} does not take these up. */
    private static final Pattern NEEDS_RESTART = Pattern.compile(
            "(?i)AccountingStorage(?:Enforce|Type|TRES)|GresTypes|MaxJobCount|MaxNodeCount|PluginDir|SchedulerType|SelectType(?:Parameters)?|PriorityType|TopologyPlugin|SlurmctldParameters");

    /** What makes the running controller take a change up. */
    public enum Reload {
        NONE,
        RECONFIGURE,
        RESTART
    }

    private final Path root;
    private final byte[] diff;
    private final List<String> apply;
    private final List<String> undo;
    private final List<String> byHand;
    private final List<String> unexpressed = new ArrayList<>();
    private final List<String> cautions = new ArrayList<>();
    private final Reload reload;

    /**
     * @param inputs reads the site as it is, with some options
     * @param otherChanges those that are no part of a site, such as {@code Load=1.2}
     */
    public SitePatch(
            Path config,
            ReadOptions options,
            Function<ReadOptions, SiteInputs> inputs,
            Site wanted,
            List<String> otherChanges) {
        Site present = inputs.apply(options).described();
        root = Files.isDirectory(config) ? config : config.resolveSibling("");
        Optional<ConfPatcher> patcher = new SiteFolder(config, options.files())
                .ownConf()
                .map(main -> new ConfPatcher(
                        main, root, options, reading -> inputs.apply(reading).described(), wanted));
        diff = patcher.map(ConfPatcher::diff).orElse(new byte[0]);
        byHand = patcher.map(ConfPatcher::left).orElseGet(() -> ConfPatcher.differences(present, wanted));
        String cluster = present.settings().text("ClusterName", "");
        apply = shellLines(AccountCommands.between(present.accounts(), wanted.accounts(), cluster));
        undo = shellLines(AccountCommands.between(wanted.accounts(), present.accounts(), cluster));
        unexpressed.addAll(otherChanges);
        wanted.settings().all().stream()
                .filter(setting ->
                        Catalogue.find(Catalogue.SIM_CONF, setting.key()).isPresent()
                                && !present.settings().text(setting.key(), "").equals(setting.value()))
                .forEach(setting -> unexpressed.add(setting.key() + "=" + setting.value()));
        Set<String> keys = ConfPatcher.changedKeys(present, wanted);
        boolean resized = !names(present).equals(names(wanted));
        boolean restart = !present.release().has(Release.Behaviour.RECONFIGURE_RESTARTS)
                && (resized || keys.stream().anyMatch(NEEDS_RESTART.asMatchPredicate()));
        reload = ConfPatcher.differences(present, wanted).isEmpty()
                ? Reload.NONE
                : restart ? Reload.RESTART : Reload.RECONFIGURE;
        caution(
                patcher.isEmpty() && !byHand.isEmpty(),
                "This configuration is not a slurm.conf, so there is nothing to diff. Give 'slurmlab patch' the cluster's own files for that.");
        caution(
                keys.contains("SelectType"),
                "A change of SelectType can lose every running and pending job. Drain the cluster first.");
        caution(
                reload == Reload.RECONFIGURE
                        && !present.settings().has("SlurmVersion")
                        && (resized || keys.stream().anyMatch(NEEDS_RESTART.asMatchPredicate())),
                "The files do not say which release this is. Before 23.11, restart the daemons instead.");
        caution(
                !apply.isEmpty() && present.accounts().associations().isEmpty(),
                "No account file was read, so undo.sh clears what apply.sh sets, whatever it was before.");
        caution(
                apply.stream().anyMatch(line -> line.contains(" qos ")),
                "A QOS is shared by every cluster of the database.");
        caution(
                wanted.cluster().nodes().stream()
                        .anyMatch(node -> present.cluster().indexOf(node.name()) >= 0
                                && !present.cluster()
                                        .node(present.cluster().indexOf(node.name()))
                                        .gres()
                                        .equals(node.gres())),
                "gres.conf must name the devices of the changed GRES.");
    }

    private void caution(boolean applies, String text) {
        if (applies) {
            cautions.add(text);
        }
    }

    private static Set<String> names(Site site) {
        return site.cluster().nodes().stream().map(Node::name).collect(Collectors.toSet());
    }

    private static List<String> shellLines(List<List<String>> commands) {
        return commands.stream()
                .map(words -> words.stream().map(Harmless::word).collect(Collectors.joining(" ", "sacctmgr -i ", "")))
                .toList();
    }

    public boolean isEmpty() {
        return reload == Reload.NONE && apply.isEmpty();
    }

    /** The diff and the commands, to be read. */
    public String preview() {
        return (new String(diff, StandardCharsets.UTF_8) + lines(apply)).replace("\r\n", "\n");
    }

    /** What to do, for files that lie in {@code folder}. */
    public String steps(Path folder) {
        Function<String, String> file = name ->
                Harmless.word(folder.toAbsolutePath().normalize().resolve(name).toString());
        String patch = "cd " + Harmless.word(root.toAbsolutePath().normalize().toString()) + " && patch -p1 ";
        String again = reload == Reload.RESTART
                ? "restart slurmctld and every slurmd; 'scontrol reconfigure' is not enough"
                : "scontrol reconfigure";
        List<String> forth = new ArrayList<>();
        List<String> back = new ArrayList<>();
        if (!apply.isEmpty()) {
            forth.add("sh " + file.apply("apply.sh"));
        }
        if (diff.length > 0) {
            forth.add(patch + "< " + file.apply(DIFF));
            back.add(patch + "-R < " + file.apply(DIFF));
        }
        byHand.forEach(edit -> forth.add("by hand, in slurm.conf: " + edit));
        if (!byHand.isEmpty()) {
            back.add("take back what was done by hand");
        }
        if (reload != Reload.NONE) {
            forth.add("give every node the same files, then: " + again);
            back.add(again);
        }
        if (!undo.isEmpty()) {
            back.add("sh " + file.apply("undo.sh"));
        }
        return (isEmpty()
                        ? "There is nothing to apply.\n"
                        : numbered("To apply", forth)
                                + (reload == Reload.NONE
                                        ? "  It takes effect at once, without 'scontrol reconfigure'.\n"
                                        : "")
                                + numbered("To undo", back))
                + (unexpressed.isEmpty()
                        ? ""
                        : "Slurm has no setting for these, so they are not in the patch: "
                                + Harmless.line(String.join(" ", unexpressed)) + "\n")
                + lines(cautions);
    }

    /** By name. */
    public Map<String, byte[]> files(Path folder) {
        return ImmutableMap.of(
                DIFF,
                diff.clone(),
                "apply.sh",
                script(apply),
                "undo.sh",
                script(undo),
                STEPS,
                (HEADING + "\n" + steps(folder)).getBytes(StandardCharsets.UTF_8));
    }

    public Json json() {
        return Json.object()
                .put("diff", new String(diff, StandardCharsets.UTF_8))
                .put("apply", apply)
                .put("undo", undo)
                .put("by_hand", byHand)
                .put("needs", reload.name().toLowerCase(Locale.ROOT))
                .put("not_expressed", unexpressed)
                .put("cautions", cautions);
    }

    private static byte[] script(List<String> commands) {
        return ("#!/bin/sh\nset -e\n" + lines(commands)).getBytes(StandardCharsets.UTF_8);
    }

    private static String numbered(String title, List<String> steps) {
        return title + ":\n"
                + IntStream.range(0, steps.size())
                        .mapToObj(i -> "  " + (i + 1) + ". " + Harmless.line(steps.get(i)) + "\n")
                        .collect(Collectors.joining());
    }

    private static String lines(List<String> lines) {
        return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }
}
