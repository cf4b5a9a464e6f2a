package dev.slurmlab.analysis.fit;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Limits;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Where Slurm can put a cap on running jobs or resources.
 *
 * @param name of the QOS, partition, account or user; a user's also has an {@code account}
 */
record CapScope(Holder holder, String name, String account, Each each, Measure measure) {
    enum Holder {
        QOS,
        PARTITION,
        ACCOUNT,
        USER
    }

    /** Whose jobs count together. */
    enum Each {
        USER(Limit.MAX_JOBS_PER_USER, Limit.MAX_TRES_PER_USER),
        ACCOUNT(Limit.MAX_JOBS_PER_ACCOUNT, Limit.MAX_TRES_PER_ACCOUNT),
        ALL(Limit.GRP_JOBS, Limit.GRP_TRES);

        private final Limit onJobs;
        private final Limit onTres;

        Each(Limit onJobs, Limit onTres) {
            this.onJobs = onJobs;
            this.onTres = onTres;
        }

        String of(Observed job) {
            return this == USER ? job.user() : this == ACCOUNT ? job.account() : "";
        }
    }

    enum Measure {
        JOBS("", "job"),
        CPUS(Tres.CPU, "CPU"),
        NODES(Tres.NODE, "node"),
        GPUS(Tres.GPU, "GPU");

        final String tres;
        final String noun;

        Measure(String tres, String noun) {
            this.tres = tres;
            this.noun = noun;
        }

        long of(Observed job) {
            return switch (this) {
                case JOBS -> 1;
                case CPUS -> job.cpus();
                case NODES -> job.nodes();
                case GPUS -> job.gpus();
            };
        }
    }

    Limit limit() {
        return measure == Measure.JOBS ? each.onJobs : each.onTres;
    }

    /** The cap as {@code --set} and sacctmgr name it. */
    String setting(long cap, Site site) {
        String owner = switch (holder) {
            case QOS, PARTITION -> "QOS." + qosName(site);
            case ACCOUNT -> "Account." + name;
            case USER -> "User." + name;
        };
        return owner + "." + limit().slurmName() + "=" + (measure == Measure.JOBS ? "" : measure.tres + "=") + cap;
    }

    /** Whose jobs these are, as the subject of a sentence. */
    String owner() {
        return (holder == Holder.QOS ? "QOS" : holder.name().toLowerCase(Locale.ROOT)) + " " + name;
    }

    /** What the site's files give for this very limit. */
    OptionalLong statedIn(Site site) {
        Limits limits = holder == Holder.QOS || holder == Holder.PARTITION
                ? site.accounts().qos(qosName(site)).map(Qos::limits).orElse(Limits.NONE)
                : site.accounts().associations().stream()
                        .filter(this::isOwn)
                        .findFirst()
                        .map(Association::limits)
                        .orElse(Limits.NONE);
        if (measure == Measure.JOBS) {
            return limits.count(limit());
        }
        return limits.tres(limit()).has(measure.tres)
                ? OptionalLong.of(limits.tres(limit()).get(measure.tres))
                : OptionalLong.empty();
    }

    Site apply(long cap, Site original, Evidence evidence) {
        Site site = Evidence.withAccounting(original);
        site = site.enforces("limits") ? site : Evidence.append(site, "AccountingStorageEnforce", "limits");
        site = measure == Measure.GPUS ? Evidence.append(site, "AccountingStorageTRES", Tres.GPU) : site;
        if (holder == Holder.QOS || holder == Holder.PARTITION) {
            String qos = qosName(site);
            Limits limits = capped(site.accounts().qos(qos).map(Qos::limits).orElse(Limits.NONE), cap);
            site = evidence.withQos(site, qos, builder -> builder.limits(limits));
            return holder == Holder.QOS ? site : Evidence.withPartition(site, name, partition -> partition.qos(qos));
        }
        // Once one user is named, no association is made from the workload any more.
        Map<List<String>, Association> all = new LinkedHashMap<>();
        Stream.concat(
                        evidence.accounts.associations().stream().filter(one -> holder == Holder.USER || !one.isUser()),
                        site.accounts().associations().stream())
                .forEach(one -> all.put(List.of(one.account(), one.user(), one.partition()), one));
        all.replaceAll((key, one) ->
                isOwn(one) ? one.toBuilder().limits(capped(one.limits(), cap)).build() : one);
        for (Qos known : evidence.accounts.qos()) {
            site = evidence.withQos(site, known.name(), same -> same);
        }
        return site.toBuilder()
                .accounts(new Accounts(
                        List.copyOf(all.values()),
                        site.accounts().qos(),
                        site.accounts().users()))
                .build();
    }

    private boolean isOwn(Association association) {
        return holder == Holder.USER
                ? association.user().equals(name) && association.account().equals(account)
                : !association.isUser() && association.account().equals(name);
    }

    private String qosName(Site site) {
        return holder == Holder.QOS
                ? name
                : site.cluster()
                        .partition(name)
                        .map(Partition::qos)
                        .filter(qos -> !qos.isEmpty())
                        .orElse("part_" + name.toLowerCase(Locale.ROOT));
    }

    private Limits capped(Limits limits, long cap) {
        return measure == Measure.JOBS
                ? limits.with(limit(), cap)
                : limits.with(limit(), limits.tres(limit()).with(measure.tres, cap));
    }
}
