package dev.slurmlab.formats.replay;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.formats.history.Export;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers what a history proves of its site, whose files describe only the day of the export. */
final class Proofs {
    final ProvenReservations reservations;

    private final Site site;
    private final Export export;
    private final Amendments amendments = new Amendments();
    /** The limits that are raised for jobs of the past. */
    private final Amendments raises = new Amendments();

    private final AccountIndex accounts;
    private final ProvenAccess access;
    private final ProvenLimits limits;
    private final ProvenPartitions sizes;
    private final NodeDates nodes;
    private final StartingUsage usage;
    private final Map<Use, Optional<Partition>> partitions = new HashMap<>();
    private final Set<Use> ranOutside = new HashSet<>();
    private final Set<Use> ranInside = new HashSet<>();

    Proofs(Site site, Export export) {
        this.site = site;
        this.export = export;
        accounts =
                new AccountIndex(site.accounts().associations(), site.accounts().users());
        access = new ProvenAccess(site, export.deleted(), accounts, amendments);
        limits = new ProvenLimits(site, accounts, raises);
        sizes = new ProvenPartitions(site, raises);
        reservations = new ProvenReservations(site);
        nodes = new NodeDates(site, export.outSince());
        usage = new StartingUsage(site, accounts);
    }

    /** {@code until} is the job's end, or the last that is known of it. */
    void add(JobRecord job, long until, Location where) {
        Use use = Use.of(job);
        Optional<Partition> partition = partitions.computeIfAbsent(use, absent -> {
            access.accepted(use, where);
            return use.partition().isEmpty()
                    ? Optional.of(access.defaultPartition())
                    : site.cluster().partition(use.partition());
        });
        limits.add(job, use, partition, where);
        reservations.add(job, accounts.accountOf(use));
        boolean outside = !reservations.defines(job);
        if ((job.started() || job.state() == JobState.COMPLETED) && (outside ? ranOutside : ranInside).add(use)) {
            partition.ifPresent(known -> access.ranIn(known, use, outside, where));
        }
        if (job.started()) {
            access.ran(job);
            partition.ifPresent(known -> sizes.ran(job, known, where));
            nodes.ran(job, until);
            if (export.showsUsage()) {
                usage.ran(job, use, until);
            }
        }
    }

    void finish(Window window, Coverage coverage, boolean keepsLimits, Warnings warnings) {
        access.finish();
        limits.admitArrays(amendments);
        if (!keepsLimits) {
            limits.finish();
            sizes.finish();
        }
        nodes.finish(amendments);
        amendments.wholeSite.add(reservations.from(window.since()));
        if (export.showsUsage()) {
            long shownAt = export.takenAt() == Times.UNKNOWN ? coverage.lastKnown() : export.takenAt();
            amendments.wholeSite.add(usage.before(window.since(), shownAt, coverage, warnings));
        }
        amendments.report(warnings);
        raises.report(warnings);
    }

    Site applyTo(Site other) {
        return raise(amendments.applyTo(other));
    }

    Site raise(Site other) {
        return raises.applyTo(other);
    }
}
