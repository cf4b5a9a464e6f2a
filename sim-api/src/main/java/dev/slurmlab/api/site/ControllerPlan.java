package dev.slurmlab.api.site;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One of a site's controllers. Each item of {@code Controllers}, such as {@code east=gpu+debug:BackfillJobMicros=500}, gives
 * some partitions one with settings of its own. The other partitions stay with the first, which has the ClusterName.
 *
 * @param name what {@code sbatch -M} and an export's Cluster call it; by default, that of its first partition
 */
public record ControllerPlan(String name, List<String> partitions, Settings settings) {
    public static final String KEY = "Controllers";

    /** As in a federation, the bits of a job's id from this one on name its controller. */
    public static final int ID_BITS = 26;

    private static final int MOST = 32;

    /** At least one. */
    public static List<ControllerPlan> of(Site site) {
        List<String> rest = new ArrayList<>(
                site.cluster().partitions().stream().map(Partition::name).toList());
        List<ControllerPlan> plans = new ArrayList<>();
        String own = site.settings().text("ClusterName", "");
        site.settings().get(KEY).ifPresent(list -> {
            for (String item : list.asList()) {
                plans.add(read(
                        item,
                        list,
                        rest,
                        site.settings().with("FirstJobId", Long.toString(((plans.size() + 1L) << ID_BITS) + 1))));
            }
            if (plans.size() >= MOST
                    || Stream.concat(Stream.of(own), plans.stream().map(ControllerPlan::name))
                                    .map(name -> name.toLowerCase(Locale.ROOT))
                                    .distinct()
                                    .count()
                            <= plans.size()) {
                throw list.invalid(
                        "needs at most " + MOST + " controllers, each with a name of its own",
                        "join partitions with +, or write NAME=PARTITION");
            }
        });
        plans.add(0, new ControllerPlan(own, List.copyOf(rest), site.settings()));
        return List.copyOf(plans);
    }

    private static ControllerPlan read(String item, Setting list, List<String> rest, Settings common) {
        String[] parts = item.split(":", -1);
        int equals = parts[0].indexOf('=');
        List<String> partitions = List.of(parts[0].substring(equals + 1).split("\\+", -1));
        for (String name : partitions) {
            if (!rest.remove(name)) {
                throw list.invalid(
                        "names '" + name + "', which is no partition or has a controller already",
                        "write it like gpu+debug,long");
            }
        }
        Settings settings = common;
        for (String assignment : List.of(parts).subList(1, parts.length)) {
            if (!assignment.matches(
                    "(?i)(?:Backfill(?:Job|Cycle)Micros|TimerOffset|S(?:queue|control)(?:Rate|Micros))=.*")) {
                throw list.invalid(
                        "gives a controller '" + assignment + "', which is not of its speed or timers",
                        "use BackfillJobMicros, BackfillCycleMicros, TimerOffset, or the rates and times of squeue and scontrol");
            }
            settings = settings.with(
                    new Setting(assignment.split("=", 2)[0], assignment.split("=", 2)[1], list.location()));
        }
        return new ControllerPlan(equals < 0 ? partitions.get(0) : parts[0].substring(0, equals), partitions, settings);
    }

    /** Its partition that jobs call so. Clusters may use one name, so a site writes such a partition as {@code CLUSTER_NAME}. */
    public Optional<String> partition(String called) {
        return Stream.of(name + "_" + called, called)
                .filter(partitions::contains)
                .findFirst();
    }
}
