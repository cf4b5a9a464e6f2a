package dev.slurmlab.analysis.variant;

import com.google.common.collect.Iterables;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.analysis.rules.Rule;
import dev.slurmlab.analysis.rules.SubmitRulesPlugin;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.SubmitReplay;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One side of a comparison: a name and the changes that make it, in order.
 *
 * @param against the name of the variant that it is compared with; its own for a baseline
 */
public record Variant(String name, String against, List<Setting> changes) {
    /** The keys whose value is a file that replaces an input. */
    static final List<String> FILE_KEYS = List.of("Config", "Accounts", "Workload", "Generate", "JobSubmitScript");

    private static final String ADD_NODES = "AddNodes.";
    private static final Pattern NOT_A_SETTING =
            Pattern.compile("(?i)(?:Jobs|Submit)[.\\[]|(?:Add|Remove)Nodes\\.|(?:RemoveNodes|Load|"
                    + String.join("|", FILE_KEYS) + ")=");

    public Variant {
        changes = List.copyOf(changes);
    }

    /**
     * Takes from some {@code --set} options those that no configuration file could hold, and all that follow a change of
     * hardware, which they may depend on. What is left in {@code words} overrides the files as they are read.
     */
    public static Variant takeFrom(List<String> words) {
        List<Setting> changes = new ArrayList<>();
        for (Iterator<String> each = words.iterator(); each.hasNext(); ) {
            String word = each.next();
            if (NOT_A_SETTING.matcher(word).lookingAt() || changes.stream().anyMatch(Variant::isHardware)) {
                Setting change = Words.unquoted(Words.assignment(word, Location.of("--set")));
                if (change.key().matches("(?i)RemoveNodes\\..*")) {
                    throw change.invalid("names no nodes", "write it like RemoveNodes=n[1-4]");
                }
                changes.add(change);
                each.remove();
            }
        }
        return new Variant("", "", changes);
    }

    /** Whether the jobs are other than those of the command line's workload. */
    public boolean changesJobs() {
        return !workloadChanges().isEmpty() || last("Workload", "Generate").isPresent();
    }

    /** The last change that has one of these keys. */
    public Optional<Setting> last(String... keys) {
        return changes.stream()
                .filter(change -> Stream.of(keys).anyMatch(change.key()::equalsIgnoreCase))
                .reduce((earlier, later) -> later);
    }

    public List<Setting> workloadChanges() {
        return changes.stream().filter(WorkloadChanges::handles).toList();
    }

    /** Warns of rules that no job meets, which is nearly always a slip of the pen. */
    public void warnOfIdleRules(Workload original, Site site, Warnings warnings) {
        WorkloadChanges rules = new WorkloadChanges(workloadChanges(), site);
        rules.warnOfIdleRules(original, warnings);
        // A later submit rule may meet only what an earlier one has made.
        Setting first = Iterables.find(changes, change -> Rule.isRule(change.key(), "submit"), null);
        if (first != null) {
            Predicate<JobRequest> applies = Rule.parse(first, site).applies();
            try (Stream<Submission> jobs = JobEvents.submissions(rules.apply(original))) {
                if (jobs.flatMap(job -> Stream.concat(Stream.of(job.request()), job.components().stream()))
                        .noneMatch(applies)) {
                    warnings.warn(first.location(), first + " matches no job");
                }
            }
        }
    }

    /** Applies the changes to settings, accounts, hardware and submit rules. */
    public Site apply(Site original, Warnings warnings) {
        Site site = original;
        // Settings go in together, because some are valid only with each other, such as SelectType and its parameters.
        List<Setting> settings = new ArrayList<>();
        for (Setting change : changes) {
            if (isHardware(change)) {
                site = changeHardware(override(site, settings, warnings), change);
                settings.clear();
            } else if (Rule.isRule(change.key(), "submit")) {
                site = SubmitRulesPlugin.withRule(override(site, settings, warnings), change);
                settings.clear();
            } else if (!WorkloadChanges.handles(change)
                    && FILE_KEYS.stream().noneMatch(change.key()::equalsIgnoreCase)) {
                if (change.key().equalsIgnoreCase(SubmitReplay.KEY)
                        && SubmitReplay.of(Settings.of(List.of(change))).readsSubmitLine()
                                != SubmitReplay.of(original.settings()).readsSubmitLine()) {
                    throw change.invalid(
                            "would read the history anew, which a variant cannot",
                            "give " + SubmitReplay.KEY + "=original to all, with --set");
                }
                settings.add(change);
            }
        }
        return override(site, settings, warnings);
    }

    private static Site override(Site site, List<Setting> settings, Warnings warnings) {
        if (settings.isEmpty()) {
            return site;
        }
        List<String> words = Words.written(settings);
        try {
            return SlurmFiles.override(
                    site, words, (place, message) -> warnings.warn(placeOf(message, settings, place), message));
        } catch (InputException e) {
            throw placed(e, settings);
        }
    }

    /** A mistake that a later check found in the changed site, placed at the change that made it. */
    public InputException placed(InputException mistake) {
        return changes.isEmpty() ? mistake : placed(mistake, changes);
    }

    private static InputException placed(InputException mistake, List<Setting> settings) {
        return new InputException(
                placeOf(mistake.problem(), settings, mistake.location()), mistake.problem(), mistake.remedy());
    }

    /** Points a message about {@code --set} at the change that it mentions, or else at the first. */
    private static Location placeOf(String message, List<Setting> settings, Location given) {
        if (!given.source().startsWith("--set") && !given.equals(Location.NONE)) {
            return given;
        }
        return settings.stream()
                .filter(setting ->
                        message.contains(setting.key().substring(setting.key().lastIndexOf('.') + 1)))
                .findFirst()
                .orElse(settings.get(0))
                .location();
    }

    private static boolean isHardware(Setting change) {
        return change.key().equalsIgnoreCase("RemoveNodes")
                || change.key().regionMatches(true, 0, ADD_NODES, 0, ADD_NODES.length());
    }

    private static Site changeHardware(Site site, Setting change) {
        Cluster cluster = change.key().equalsIgnoreCase("RemoveNodes")
                ? change.parse(list -> Hardware.remove(site.cluster(), list))
                : change.parse(
                        count -> Hardware.add(site.cluster(), change.key().substring(ADD_NODES.length()), (int)
                                change.asLong(0, HostList.MAX_NAMES)));
        return site.toBuilder().cluster(cluster).build();
    }
}
