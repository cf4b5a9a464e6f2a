package dev.slurmlab.inspect.sacct;

import com.google.common.base.Suppliers;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Release.Behaviour;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.formats.energy.Energy;
import dev.slurmlab.inspect.moment.TresSums;
import dev.slurmlab.inspect.printing.TimeFormat;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.query.Database;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What is needed beside a record to print it: the facts of the run, and the chosen units and time format. */
final class PrintContext {
    private static final String UNITS = "KMGTP";

    // Each of these follows from others of its kind, whichever an export had.
    private static final List<String> DERIVABLE = List.of(("JobID JobIDRaw Eligible End Elapsed ElapsedRaw CPUTime"
                    + " CPUTimeRAW Reserved ResvCPU ResvCPURAW Planned PlannedCPU PlannedCPURAW Timelimit TimelimitRaw AllocCPUS"
                    + " NCPUS AllocNodes NNodes AllocTRES ReqCPUS ReqNodes ReqMem ReqTRES Restarts Cluster")
            .split(" "));

    final Release release;
    final String cluster;
    final long now;
    final boolean imported;
    final TimeFormat times;

    private final List<String> tracked;
    private final Set<String> known = new HashSet<>(DERIVABLE);
    private final String units;
    private final boolean noConvert;
    private final Supplier<Map<List<String>, Integer>> associations;
    private final Supplier<List<String>> qos;
    private final Supplier<Optional<Energy>> energy;

    PrintContext(Database run, SacctOptions options, ZoneId zone) {
        associations = Suppliers.memoize(() -> numbered(run.associations()));
        qos = Suppliers.memoize(run::qosNames);
        energy = Suppliers.memoize(() -> RunInputs.storedWatts(run));
        release = run.release().orElse(Release.NEWEST);
        cluster = run.clusterName();
        now = run.ended();
        imported = run.isImported();
        times = TimeFormat.ofEnvironment(zone, now);
        tracked = run.trackedTres();
        known.addAll(run.exportedColumns());
        units = options.units.toUpperCase(Locale.ROOT);
        noConvert = options.noConvert;
        if (!units.isEmpty() && (units.length() > 1 || !UNITS.contains(units))) {
            throw new InputException("sacct: error: Invalid --units option: " + options.units, "use K, M, G, T or P");
        }
    }

    boolean has(Behaviour behaviour) {
        return release.has(behaviour);
    }

    /** Whether the run is an imported history that cannot tell a field. */
    boolean lacks(String field) {
        return imported && !known.contains(field);
    }

    /** Whether sizes are to be written in some other way than sacct's usual one. */
    boolean convertsSizes() {
        return noConvert || !units.isEmpty();
    }

    String megabytes(long amount) {
        if (amount == 0 || !convertsSizes()) {
            return Tres.formatMegabytes(amount);
        }
        if (units.isEmpty()) {
            return amount + "M";
        }
        double value = Math.scalb((double) amount, 10 * (1 - UNITS.indexOf(units)));
        return String.format(Locale.ROOT, value == Math.rint(value) ? "%.0f%s" : "%.2f%s", value, units);
    }

    /** The resources that the site's accounting would have kept. */
    Tres tracked(Tres all) {
        return TresSums.tracked(all, name -> imported || tracked.contains(name));
    }

    String tres(Tres all) {
        String text = tracked(all).toString();
        if (!convertsSizes() || !all.has(Tres.MEM)) {
            return text;
        }
        return text.replaceFirst("(^|,)mem=[^,]*", "$1mem=" + megabytes(all.get(Tres.MEM)));
    }

    /** 0 if the job's user has no association with its account. */
    int associationId(JobRecord job) {
        int general = associations.get().getOrDefault(List.of(job.account(), job.user(), ""), 0);
        return associations.get().getOrDefault(List.of(job.account(), job.user(), job.partition()), general);
    }

    int qosId(JobRecord job) {
        return Math.max(1, qos.get().indexOf(job.qos()) + 1);
    }

    private static Map<List<String>, Integer> numbered(List<Association> all) {
        Map<List<String>, Integer> ids = new HashMap<>();
        int id = 0;
        for (Association each : all) {
            ids.put(List.of(each.account(), each.user(), each.partition()), ++id);
        }
        return ids;
    }

    /** Empty unless the site gives its nodes' watts. */
    Optional<Long> joules(JobRecord job) {
        return energy.get().map(model -> model.joules(job, job.elapsed(now)));
    }
}
