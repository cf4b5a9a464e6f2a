package dev.slurmlab.analysis.fit;

import dev.slurmlab.analysis.validate.Columns;
import dev.slurmlab.analysis.validate.RealJobs;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What every search reads: the site as its files state it, and the jobs that ran. Searches report contradictions to it. */
final class Evidence {
    final Site stated;
    final Columns columns;
    final List<Observed> jobs;
    final Folds folds;

    /** The accounts, with those that a run would make from the workload. */
    final Accounts accounts;

    /** Whether the export has no users, and requests stand in for them. */
    final boolean guessesUsers;

    final Set<String> contradictions = new LinkedHashSet<>();

    Evidence(RunInputs inputs, RealJobs real) {
        stated = inputs.site();
        columns = real.columns();
        guessesUsers = !columns.has("User|UID");
        TimeSpan span = inputs.workload().window().orElseThrow().counted();
        folds = new Folds(span);
        List<Partition> partitions = stated.cluster().partitions();
        jobs = Observed.of(
                real.records(),
                partitions.stream()
                        .filter(Partition::isDefault)
                        .findFirst()
                        .orElse(partitions.get(0))
                        .name(),
                span.end());
        List<String> unknown = jobs.stream()
                .flatMap(job -> job.nodeNames().stream())
                .distinct()
                .filter(name -> stated.cluster().indexOf(name) < 0)
                .sorted(HostList.NATURAL_ORDER)
                .toList();
        if (!unknown.isEmpty()) {
            contradictions.add("Jobs ran on " + Figures.count(unknown.size(), "node") + " that the files lack: "
                    + HostList.compress(unknown) + ".");
        }
        try (Simulation unrun = inputs.withSite(withAccounting(stated))
                .simulation()
                .warnings(Warnings.IGNORE)
                .build()) {
            accounts = unrun.state().site().accounts();
        }
    }

    boolean states(String key) {
        return stated.settings().has(key);
    }

    /** Whether limits and fair-share can be added without overruling the files. */
    boolean mayAccount() {
        return withAccounting(stated).hasAccounting();
    }

    static Site withAccounting(Site site) {
        String key = "AccountingStorageType";
        return site.hasAccounting() || site.settings().has(key) ? site : set(site, key, "accounting_storage/slurmdbd");
    }

    static Site set(Site site, String key, Object value) {
        return site.toBuilder()
                .settings(site.settings().with(key, value.toString()))
                .build();
    }

    /** Adds an item to a list such as SchedulerParameters. */
    static Site append(Site site, String key, String item) {
        String list = site.settings().text(key, "");
        return site.settings().options(key).has(item)
                ? site
                : set(site, key, list.isEmpty() ? item : list + "," + item);
    }

    /** The site with a QOS changed. Those that only the history names are added. */
    Site withQos(Site site, String name, UnaryOperator<Qos.Builder> change) {
        Accounts given = site.accounts();
        List<Qos> all = new ArrayList<>(given.qos());
        Qos own = given.qos(name)
                .or(() -> accounts.qos(name))
                .orElseGet(() -> Qos.builder(name).build());
        Qos changed = change.apply(own.toBuilder()).build();
        if (all.contains(own)) {
            all.set(all.indexOf(own), changed);
        } else {
            all.add(changed);
        }
        return withAccounting(site).toBuilder()
                .accounts(new Accounts(given.associations(), all, given.users()))
                .build();
    }

    static Site withPartition(Site site, String name, UnaryOperator<Partition.Builder> change) {
        List<Partition> all = site.cluster().partitions().stream()
                .map(partition -> partition.name().equals(name)
                        ? change.apply(partition.toBuilder()).build()
                        : partition)
                .toList();
        return site.toBuilder().cluster(site.cluster().withPartitions(all)).build();
    }

    String date(long time) {
        return Times.format(time, stated.zone());
    }
}
