package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out the entries that a request would have, or refuses it as Slurm would. It changes no job. */
final class Vetting {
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

    private final Controller controller;
    private final Enforcement enforcement;
    private boolean warnedOfQosList;

    Vetting(Controller controller, Site site) {
        this.controller = controller;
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
            controller.warnings.warn(
                    Location.NONE, "a job that lists several QOS runs only under the one of highest priority");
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
            throw new Refused("Invalid time-min specification");
        }
        for (Entry.Kind kind : request.prefer().isEmpty()
                ? List.of(Entry.Kind.PLAIN)
                : List.of(Entry.Kind.PLAIN, Entry.Kind.PREFERRED)) {
            requireFit(vetted.terms, kind, proof == Proof.PAST ? Enforcement.NO : enforcement);
        }
        for (Entry.Terms terms : proof == Proof.PAST ? List.<Entry.Terms>of() : vetted.terms) {
            long least = Durations.roundUpToMinute(request.timeMin());
            controller.limits.admit(terms, least > 0 ? least : terms.timeLimit(), count, proof == Proof.ACCEPTED);
        }
        return vetted;
    }

    /** Makes the checks that also apply when a pending job is changed. */
    Vetted update(JobRequest request) {
        controller.shapes.checkGres(request);
        AdvanceReservation reservation = request.reservation().isEmpty()
                ? null
                : controller
                        .reservations
                        .find(request.reservation())
                        .orElseThrow(() -> new Refused("Requested reservation is invalid"));
        List<PartitionPolicy> policies = partitions(request, reservation);
        Identity identity =
                controller.tree.identify(request, policies.get(0).partition.name());
        if (reservation != null && !reservation.admits(identity, controller.tree)) {
            throw new Refused("Access denied to requested reservation");
        }
        if (reservation != null) {
            reservation.wanted = true;
        }
        Vetted vetted =
                new Vetted(request, identity, new ArrayList<>(policies.size()), controller.licenses.wanted(request));
        for (AdvanceReservation magnet :
                reservation == null ? controller.reservations.magnets() : Set.<AdvanceReservation>of()) {
            if (magnet.admits(identity, controller.tree)) {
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
            controller.shapes.constraint(request.prefer());
        } catch (Refused e) {
            throw new Refused("Invalid preferred feature specification", e.detail);
        }
    }

    private List<PartitionPolicy> partitions(JobRequest request, @Nullable AdvanceReservation reservation) {
        if (request.partitions().size() > 1) {
            return request.partitions().stream()
                    .distinct()
                    .map(controller.partitions::named)
                    .sorted(Comparator.comparingInt(policy -> -policy.partition.priorityTier()))
                    .toList();
        }
        String unnamed = reservation == null ? "" : reservation.options.text("PartitionName", "");
        return List.of(controller.partitions.named(
                request.partitions().isEmpty() ? unnamed : request.partitions().get(0)));
    }

    private void addTerms(
            Vetted vetted, List<PartitionPolicy> policies, Entry.Kind kind, @Nullable AdvanceReservation reservation) {
        JobRequest request = vetted.request;
        Qos qos = vetted.identity.qos();
        for (PartitionPolicy policy : policies) {
            Partition partition = policy.partition;
            LimitRules rules = controller.book.rulesFor(vetted.identity, policy);
            boolean canRise = request.maxNodes() == 0 || request.maxNodes() >= partition.minNodes();
            int least = canRise && !qos.has(Qos.Flag.PARTITION_MIN_NODES) ? partition.minNodes() : 0;
            int most = Math.min(
                    policy.size, qos.has(Qos.Flag.PARTITION_MAX_NODES) ? Integer.MAX_VALUE : partition.maxNodes());
            String constraint = kind == Entry.Kind.PREFERRED ? request.prefer() : request.constraint();
            Shape shape = controller.shapes.of(request, constraint, policy, least, Math.min(most, rules.mostNodes));
            Tres requested = vetted.licenses.isEmpty()
                    ? shape.requested
                    : policy.billing.billed(Licenses.add(shape.requested, vetted.licenses));
            long timeLimit = timeLimit(request, partition, rules, requested, qos);
            Misfit misfit = misfit(vetted, policy, shape, timeLimit, reservation);
            if (misfit == null || kind != Entry.Kind.MAGNETIC) {
                vetted.terms.add(
                        new Entry.Terms(policy, shape, rules, timeLimit, requested, kind, reservation, misfit));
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
            Shape shape,
            long timeLimit,
            @Nullable AdvanceReservation reservation) {
        Misfit misfit = policy.barred(vetted.identity, controller.tree);
        if (misfit == null && reservation == null && policy.needsReservation) {
            misfit = Misfit.refused("Access/permission denied", "the partition needs a reservation");
        }
        if (misfit == null && shape.possible.isEmpty() && policy.size > 0) {
            misfit = shape.impossible;
        }
        if (misfit == null) {
            misfit = policy.exceeded(vetted.request, shape.demand, timeLimit, vetted.identity.qos());
        }
        if (misfit == null && reservation != null && !reservation.flexible && !reservation.nodes.isEmpty()) {
            NodeMask reserved = shape.possible.copy();
            reserved.and(reservation.nodes);
            misfit = controller.placer.canEverRun(shape, reserved) ? null : Misfit.refused(Refused.NODE_CONFIG, "");
        }
        return misfit == null ? shape.impossible : misfit;
    }

    /** Refuses a request unless enough of its entries of one kind fit their partitions. */
    private static void requireFit(List<Entry.Terms> all, Entry.Kind kind, Enforcement enforcement) {
        Misfit first = null;
        boolean anyAccepted = false;
        for (Entry.Terms terms : all) {
            Misfit misfit = terms.policy().acceptsJobs()
                    ? terms.misfit()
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
