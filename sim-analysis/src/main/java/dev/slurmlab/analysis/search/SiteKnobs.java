package dev.slurmlab.analysis.search;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.ObjectArrays;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The settings that are worth searching at a site, when nobody names any. */
final class SiteKnobs {
    private static final int MOST_LIMITS = 6;
    private static final long DAY = 86_400;
    private static final long USUAL_WEIGHT = 10_000;
    private static final List<Limit> DELAYING = List.of(
            Limit.MAX_JOBS_PER_USER,
            Limit.MAX_JOBS_PER_ACCOUNT,
            Limit.GRP_JOBS,
            Limit.MAX_TRES_PER_USER,
            Limit.MAX_TRES_PER_ACCOUNT,
            Limit.GRP_TRES);

    private final Site site;
    private final Settings settings;
    private final List<Knob> knobs = new ArrayList<>();

    private SiteKnobs(Site site) {
        this.site = site;
        settings = site.settings();
    }

    /** Backfill's interval and resolution are left out: finer is always better here, and costs a real controller dearly. */
    static List<Knob> of(Site site, Workload workload) {
        SiteKnobs proposal = new SiteKnobs(site);
        proposal.priorities();
        proposal.backfill();
        if (site.enforces("limits")) {
            proposal.limits(workload);
        }
        return proposal.knobs;
    }

    private void priorities() {
        String type = settings.text(
                "PriorityType",
                site.release().has(Release.Behaviour.CONS_TRES_AND_MULTIFACTOR_BY_DEFAULT)
                        ? "priority/multifactor"
                        : "priority/basic");
        if (!type.matches("(?i)priority/(?:multifactor|basic)")) {
            return;
        }
        List<String> factors = new ArrayList<>(List.of("JobSize"));
        if (site.hasAccounting()) {
            factors.addAll(0, List.of("Age", "Fairshare"));
        }
        if (site.accounts().qos().stream().map(Qos::priority).distinct().count() > 1) {
            factors.add("QOS");
        }
        if (site.cluster().partitions().stream()
                        .map(Partition::priorityJobFactor)
                        .distinct()
                        .count()
                > 1) {
            factors.add("Partition");
        }
        long largest = Math.min(
                PriorityPolicy.MAX_PRIORITY / 10,
                factors.stream()
                        .mapToLong(this::weight)
                        .filter(weight -> weight > 0)
                        .max()
                        .orElse(USUAL_WEIGHT));
        int first = knobs.size();
        factors.forEach(factor -> number("PriorityWeight" + factor, 0, 10 * largest, weight(factor)));
        // A trial of this alone would do nothing where job size has no weight.
        Knob favorSmall = Knob.of("PriorityFavorSmall", List.of("NO", "YES"), false, site)
                .at(settings.bool("PriorityFavorSmall", false) ? "YES" : "NO");
        knobs.add(weight("JobSize") > 0 ? favorSmall : favorSmall.needing("PriorityWeightJobSize=" + largest));
        if (site.cluster().total().get(Tres.GPU) > 0
                && settings.options("AccountingStorageTRES").has(Tres.GPU)) {
            Optional<Setting> gpus = settings.options("PriorityWeightTRES").get(Tres.GPU);
            long today = gpus.map(weight -> Math.round(weight.asDouble())).orElse(0L);
            number(
                    "PriorityWeightTRES." + gpus.map(Setting::key).orElse("GRES/gpu"),
                    0,
                    today > 0 ? 30 * today : 100 * largest,
                    today);
        }
        if (weight("Fairshare") > 0) {
            duration("PriorityDecayHalfLife", SlurmDefaults.PRIORITY_DECAY_HALF_LIFE);
        }
        if (weight("Age") > 0) {
            duration("PriorityMaxAge", SlurmDefaults.PRIORITY_MAX_AGE);
        }
        if (type.endsWith("basic")) {
            knobs.subList(first, knobs.size())
                    .replaceAll(knob -> knob.needing(ObjectArrays.concat(
                            "PriorityType=priority/multifactor", knob.needs().toArray(String[]::new))));
        }
    }

    private long weight(String factor) {
        return settings.number("PriorityWeight" + factor, 0, 0, Long.MAX_VALUE);
    }

    private void backfill() {
        if (!settings.text("SchedulerType", "sched/backfill").equalsIgnoreCase("sched/backfill")) {
            return;
        }
        Settings options = settings.options("SchedulerParameters");
        long longest = site.cluster().partitions().stream()
                        .mapToLong(partition -> Math.min(partition.maxTime(), 7 * DAY))
                        .max()
                        .orElse(DAY)
                / 60;
        long window = options.count("bf_window", SlurmDefaults.BF_WINDOW_MINUTES);
        knobs.add(Knob.of(
                        "SchedulerParameters.bf_window",
                        LongStream.of(360, 720, 1440, 2880, 4320, 7200, 10_080, window)
                                .filter(minutes -> minutes <= Math.max(2 * longest, window))
                                .distinct()
                                .sorted()
                                .mapToObj(Long::toString)
                                .toList(),
                        true,
                        site)
                .at(Long.toString(window)));
        number(
                "SchedulerParameters.bf_max_job_test",
                50,
                3000,
                options.count(
                        "bf_max_job_test", site.release().has(Release.Behaviour.DEEP_BACKFILL_BY_DEFAULT) ? 500 : 100));
        number(
                "SchedulerParameters.bf_max_job_user",
                5,
                500,
                options.count("bf_max_job_user", 0) > 0 ? options.count("bf_max_job_user", 0) : -1);
        Stream.of(
                        "bf_max_job_part",
                        "bf_max_job_assoc",
                        "bf_max_job_user_part",
                        "bf_max_job_start",
                        "default_queue_depth")
                .filter(option -> options.count(option, 0) > 0)
                .forEach(option -> number(
                        "SchedulerParameters." + option,
                        Math.max(1, options.count(option, 0) / 4),
                        Math.max(200, 4L * options.count(option, 0)),
                        options.count(option, 0)));
    }

    /** Those of the QOS that most submitters use, which delay jobs without refusing them. */
    private void limits(Workload workload) {
        Multiset<String> used = HashMultiset.create();
        workload.submitters()
                .forEach(submitter -> used.add(
                        submitter.qos().isEmpty() ? Qos.NORMAL : submitter.qos().toLowerCase(Locale.ROOT)));
        site.cluster().partitions().stream()
                .filter(partition -> !partition.qos().isEmpty())
                .forEach(partition -> used.add(partition.qos(), partition.isDefault() ? used.size() : 1));
        int first = knobs.size();
        site.accounts().qos().stream()
                .filter(qos -> used.contains(qos.name()))
                .sorted(Comparator.comparingInt(qos -> -used.count(qos.name())))
                .forEach(qos -> {
                    for (Limit limit : DELAYING) {
                        String key = "QOS." + qos.name() + "." + limit.slurmName();
                        if (limit.isTres()) {
                            Tres amounts = qos.limits().tres(limit);
                            amounts.names().stream()
                                    .filter(name -> !name.equals(Tres.MEM))
                                    .limit(1)
                                    .forEach(name -> limit(key, name + "=", amounts.get(name)));
                        } else {
                            qos.limits().count(limit).ifPresent(count -> limit(key, "", count));
                        }
                    }
                });
        knobs.subList(Math.min(knobs.size(), first + MOST_LIMITS), knobs.size()).clear();
    }

    private void limit(String key, String prefix, long today) {
        if (today > 0 && today < Integer.MAX_VALUE / 4) {
            List<String> values = DoubleStream.of(0.25, 0.5, 0.75, 1, 1.5, 2, 4)
                    .mapToLong(factor -> Math.max(1, Math.round(factor * (double) today)))
                    .distinct()
                    .mapToObj(value -> prefix + value)
                    .toList();
            knobs.add(Knob.of(key, values, true, site).at(prefix + today));
        }
    }

    /** @param today negative if no value stands for the setting as it is */
    private void number(String key, long low, long high, long today) {
        List<String> values = LongStream.concat(
                        Knob.numbers(BigDecimal.valueOf(low), BigDecimal.valueOf(high)).stream()
                                .mapToLong(Long::parseLong),
                        LongStream.of(today))
                .filter(value -> value >= 0 && value <= PriorityPolicy.MAX_PRIORITY)
                .distinct()
                .sorted()
                .mapToObj(Long::toString)
                .toList();
        knobs.add(Knob.of(key, values, true, site).at(Long.toString(today)));
    }

    private void duration(String key, long unset) {
        long today = settings.duration(key, unset);
        if (today >= 60 && today <= Durations.YEAR) {
            List<String> values = Stream.concat(
                            Knob.durations(0, Durations.YEAR).stream()
                                    .map(Durations::parse)
                                    .filter(time -> time >= today / 16 && time <= 4 * today && time >= 600),
                            Stream.of(today))
                    .distinct()
                    .sorted()
                    .map(Durations::format)
                    .toList();
            knobs.add(Knob.of(key, values, true, site).at(Durations.format(today)));
        }
    }
}
