package dev.slurmlab.engine.internal.admission;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.accounts.AssociationTree;
import dev.slurmlab.engine.internal.accounts.LimitBook;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.nodes.Partitions;
import dev.slurmlab.engine.internal.nodes.Placer;
import dev.slurmlab.engine.internal.reservations.Licenses;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.terms.Identity;
import dev.slurmlab.engine.internal.terms.LimitRules;
import dev.slurmlab.engine.internal.terms.Misfit;
import dev.slurmlab.engine.internal.terms.NodeRequest;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import dev.slurmlab.engine.internal.terms.Refused;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out the entries that a request would have, or refuses it as Slurm would. It changes no job. */
public final class Vetting {
    /** A request that has passed. */
    record Vetted(JobRequest request, Identity identity, List<Entry.Terms> terms, Map<String, Long> licenses) {}

    /** What a history shows of a submission. */
    enum Proof {
        NONE,
        /** The real cluster accepted it, so only a new rule refuses it. */
        ACCEPTED,
        /** It came before the warm start, when no new rule was in force. */
        PAST
    }

    private enum Enforcement {
        NO,
        ANY,
        ALL
    }

    private final Clock clock;
    private final Warnings warnings;
    private final Partitions partitions;
    private final AssociationTree associations;
    private final Placer placer;
    private final LimitBook book;
    private final LimitKeeper limits;
    private final Reservations reservations;
    private final Licenses licenses;
    private final NodeRequests nodeRequests;
    private final Enforcement enforcement;
    private boolean warnedOfQosList;
    /** The jobs of a burst share it. */
    private Entry.@Nullable Terms latest;

    public Vetting(
            Site site,
            Clock clock,
            Warnings warnings,
            Partitions partitions,
            AssociationTree associations,
            Placer placer,
            LimitBook book,
            LimitKeeper limits,
            Reservations reservations,
            Licenses licenses,
            NodeRequests nodeRequests) {
        this.clock = clock;
        this.warnings = warnings;
        this.partitions = partitions;
        this.associations = associations;
        this.placer = placer;
        this.book = book;
        this.limits = limits;
        this.reservations = reservations;
        this.licenses = licenses;
        this.nodeRequests = nodeRequests;
        this.enforcement = site.settings()
                .get("EnforcePartLimits")
                .map(Vetting::enforcement)
                .orElse(Enforcement.NO);
    }

    private static Enforcement enforcement(Setting setting) {
        return switch (setting.value().toUpperCase(Locale.ROOT)) {
            case "ALL" -> Enforcement.ALL;
            case "ANY", "YES", "UP", "TRUE", "1" -> Enforcement.ANY;
            case "NO", "DOWN", "FALSE", "0" -> Enforcement.NO;
            default -> throw setting.invalid("is not a known value", "write NO, ANY or ALL");
        };
    }

    /** Makes every check of a new submission of {@code count} jobs. */
    Vetted submission(JobRequest request, int count, Proof proof) {
        Vetted vetted = update(request);
        if (request.qos().contains(",") && !warnedOfQosList) {
            warnedOfQosList = true;
            warnings.warn(Location.NONE, "a job that lists several QOS runs only under the one of highest priority");
        }
        if (proof == Proof.NONE
                && request.nice() < 0
                && !vetted.identity.user().operator()
                && !request.user().equals("root")) {
            throw new Refused("Invalid --nice value");
        }
        if (request.reservation().isEmpty() && vetted.identity.qos().has(Qos.Flag.REQUIRES_RESERVATION)) {
            throw new Refused(Refused.QOS, "the QOS needs a reservation");
        }
        if (request.timeLimit() > 0
                && Durations.roundUpToMinute(request.timeMin()) > Durations.roundUpToMinute(request.timeLimit())) {
            throw new Refused("Invalid time-min specification (exceeds job's time or other limits)");
        }
        for (Entry.Kind kind : request.prefer().isEmpty()
                ? List.of(Entry.Kind.PLAIN)
                : List.of(Entry.Kind.PLAIN, Entry.Kind.PREFERRED)) {
            requireFit(vetted.terms, kind, proof == Proof.PAST ? Enforcement.NO : enforcement);
        }
        for (Entry.Terms terms : proof == Proof.PAST ? List.<Entry.Terms>of() : vetted.terms) {
            long least = Durations.roundUpToMinute(request.timeMin());
            limits.admit(terms, least > 0 ? least : terms.timeLimit(), count, proof == Proof.ACCEPTED);
        }
        return vetted;
    }

    /** Makes the checks that also apply when a pending job is changed. */
    Vetted update(JobRequest request) {
        nodeRequests.checkGres(request);
        AdvanceReservation reservation = request.reservation().isEmpty()
                ? null
                : reservations
                        .find(request.reservation())
                        .orElseThrow(() -> new Refused("Requested reservation is invalid"));
        List<PartitionPolicy> policies = partitions(request, reservation);
        Identity identity =
                associations.identify(request, policies.get(0).partition.name());
        if (reservation != null && !reservation.admits(identity)) {
            throw new Refused("Access denied to requested reservation");
        }
        if (reservation != null) {
            reservation.wanted = true;
        }
        Vetted vetted = new Vetted(request, identity, new ArrayList<>(policies.size()), licenses.wanted(request));
        for (AdvanceReservation magnet : reservation == null ? reservations.magnets() : Set.<AdvanceReservation>of()) {
            if (magnet.admits(identity)) {
                magnet.wanted = true;
                addTerms(vetted, policies, Entry.Kind.MAGNETIC, magnet);
            }
        }
        if (!request.prefer().isEmpty()) {
            checkPreference(request);
            addTerms(vetted, policies, Entry.Kind.PREFERRED, reservation);
        }
        addTerms(vetted, policies, Entry.Kind.PLAIN, reservation);
        return vetted;
    }

    private void checkPreference(JobRequest request) {
        try {
            nodeRequests.constraint(request.prefer());
        } catch (Refused e) {
            throw new Refused("Invalid preferred feature specification", e.detail);
        }
    }

    private List<PartitionPolicy> partitions(JobRequest request, @Nullable AdvanceReservation reservation) {
        if (request.partitions().size() > 1) {
            return request.partitions().stream()
                    .distinct()
                    .map(partitions::named)
                    .sorted(Comparator.comparingInt(policy -> -policy.partition.priorityTier()))
                    .toList();
        }
        String unnamed = reservation == null ? "" : reservation.options.text("PartitionName", "");
        return List.of(partitions.named(
                request.partitions().isEmpty() ? unnamed : request.partitions().get(0)));
    }

    private void addTerms(
            Vetted vetted, List<PartitionPolicy> policies, Entry.Kind kind, @Nullable AdvanceReservation reservation) {
        JobRequest request = vetted.request;
        Qos qos = vetted.identity.qos();
        for (PartitionPolicy policy : policies) {
            Partition partition = policy.partition;
            LimitRules rules = book.rulesFor(vetted.identity, policy);
            boolean canRise = request.maxNodes() == 0 || request.maxNodes() >= partition.minNodes();
            int least = canRise && !qos.has(Qos.Flag.PARTITION_MIN_NODES) ? partition.minNodes() : 0;
            int most = Math.min(
                    policy.size, qos.has(Qos.Flag.PARTITION_MAX_NODES) ? Integer.MAX_VALUE : partition.maxNodes());
            String constraint = kind == Entry.Kind.PREFERRED ? request.prefer() : request.constraint();
            NodeRequest nodeRequest =
                    nodeRequests.of(request, constraint, policy, least, Math.min(most, rules.mostNodes));
            Tres requested = vetted.licenses.isEmpty()
                    ? nodeRequest.requested
                    : policy.billing.billed(Licenses.add(nodeRequest.requested, vetted.licenses));
            long timeLimit = timeLimit(request, partition, rules, requested, qos);
            Misfit misfit = misfit(vetted, policy, nodeRequest, timeLimit, reservation);
            if (misfit == null || kind != Entry.Kind.MAGNETIC) {
                Entry.Terms terms =
                        new Entry.Terms(policy, nodeRequest, rules, timeLimit, requested, kind, reservation, misfit);
                latest = latest != null && latest.repeats(terms) ? latest : terms;
                vetted.terms.add(latest);
            }
        }
    }

    private static long timeLimit(JobRequest request, Partition partition, LimitRules rules, Tres requested, Qos qos) {
        long limit = request.timeLimit() > 0
                ? request.timeLimit()
                : partition.defaultTime().orElse(-1);
        if (limit == 0) {
            throw new Refused("Time limit specification required, but not provided");
        }
        if (limit < 0) {
            limit = rules.defaultTimeLimit(requested);
            limit = limit < Durations.UNLIMITED ? limit : partition.maxTime();
        }
        // A job that would accept less gets what the partition allows.
        boolean shrinks = request.timeMin() > 0
                && request.timeMin() <= partition.maxTime()
                && !qos.has(Qos.Flag.PARTITION_TIME_LIMIT);
        return Math.max(60, Durations.roundUpToMinute(shrinks ? Math.min(limit, partition.maxTime()) : limit));
    }

    private @Nullable Misfit misfit(
            Vetted vetted,
            PartitionPolicy policy,
            NodeRequest nodeRequest,
            long timeLimit,
            @Nullable AdvanceReservation reservation) {
        Misfit misfit = policy.barred(vetted.identity);
        if (misfit == null && reservation == null && policy.needsReservation) {
            misfit = Misfit.refused("Access/permission denied", "the partition needs a reservation");
        }
        if (misfit == null && nodeRequest.possible.isEmpty() && policy.size > 0) {
            misfit = nodeRequest.impossible;
        }
        if (misfit == null) {
            misfit = policy.exceeded(vetted.request, nodeRequest.demand, timeLimit, vetted.identity.qos());
        }
        if (misfit == null
                && reservation != null
                && !reservation.flexible
                && !reservation.allNodes().isEmpty()) {
            NodeMask reserved = nodeRequest.possible.copy();
            reserved.and(reservation.allNodes());
            misfit = placer.canEverRun(nodeRequest, reserved) ? null : Misfit.refused(Refused.NODE_CONFIG, "");
        }
        return misfit == null ? nodeRequest.impossible : misfit;
    }

    /** Slurm's {@code _build_node_list} looks at no node while the job's reservation is yet to begin. */
    private @Nullable Misfit testedMisfit(Entry.Terms terms) {
        Misfit misfit = terms.misfit();
        AdvanceReservation reservation = terms.reservation();
        boolean early = reservation != null && !reservation.flexible && reservation.start(clock.now()) > clock.now();
        return early
                        && misfit != null
                        && misfit.alwaysRefused()
                        && misfit.message().equals(Refused.NODE_CONFIG)
                ? null
                : misfit;
    }

    /** Refuses a request unless enough of its entries of one kind fit their partitions. */
    private void requireFit(List<Entry.Terms> all, Entry.Kind kind, Enforcement enforcement) {
        Misfit first = null;
        boolean anyAccepted = false;
        for (Entry.Terms terms : all) {
            Misfit misfit = terms.policy().acceptsJobs()
                    ? testedMisfit(terms)
                    : Misfit.refused("Required partition not available (inactive or drain)", "");
            if (terms.kind() == kind) {
                anyAccepted |= misfit == null || (enforcement == Enforcement.NO && !misfit.alwaysRefused());
                first = first == null ? misfit : first;
            }
        }
        if (first != null && (!anyAccepted || enforcement == Enforcement.ALL)) {
            throw new Refused(first.message(), first.detail());
        }
    }
}
