package dev.slurmlab.inspect.sreport;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.inspect.printing.Commas;
import dev.slurmlab.store.query.Database;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The use of one resource in a period, in resource-seconds, summed hour by hour as slurmdbd does. */
final class HourlyUsage {
    /** Whose use it was; {@code user} is empty for the account itself. */
    record Owner(String account, String user) {}

    /** How a machine's time is spent. Planned is idle time for which eligible jobs were waiting. */
    static final List<String> STATES = List.of("Allocated", "Down", "PLND Down", "Idle", "Planned", "Reported");

    private static final int HOUR = 3600;

    final String resource;
    private final TimeSpan period;
    private final long origin;
    private final Map<String, Tres> nodes;
    private final List<Association> associations;
    private final long[] reported;
    private final long[] allocated;
    private final long[] down;
    private final long[] maintenance;
    private final long[] waiting;
    private final Map<Owner, Long> used = new LinkedHashMap<>();
    private final Map<Reservation, Long> unusedOf = new LinkedHashMap<>();
    private final ListMultimap<String, Reservation> reservations = ArrayListMultimap.create();

    HourlyUsage(Database run, String resource, TimeSpan hours) {
        this.resource = resource;
        long start = Math.max(hours.start(), run.began());
        period = new TimeSpan(start, Math.max(start, Math.min(hours.end(), run.ended())));
        origin = start - (start - hours.start()) % HOUR;
        nodes = run.nodes();
        associations = run.associations();
        int count = Math.toIntExact((period.end() - origin) / HOUR + 1);
        reported = new long[count];
        allocated = new long[count];
        down = new long[count];
        maintenance = new long[count];
        waiting = new long[count];
        spread(reported, period.start(), period.end(), run.total().get(resource));
        run.reservations().forEach(this::add);
        run.outages().forEach(this::add);
    }

    void add(JobRecord job) {
        long end = job.end() == Times.UNKNOWN ? Times.NEVER : job.end();
        if (job.eligible() != Times.UNKNOWN && resource.equals(Tres.CPU)) {
            spread(
                    waiting,
                    job.eligible(),
                    job.started() ? job.start() : end,
                    job.requested().get(resource) * job.jobId().count());
        }
        if (!job.started()) {
            return;
        }
        Owner owner = new Owner(job.account(), job.user());
        long resumed = job.start();
        // A suspended job gives up its CPUs and keeps the rest.
        for (TimeSpan suspension : resource.equals(Tres.CPU) ? job.suspensions() : List.<TimeSpan>of()) {
            addRun(job, owner, resumed, suspension.start());
            resumed = suspension.end();
        }
        addRun(job, owner, resumed, end);
    }

    /** What each owner's jobs used, with an equal share of what was left unused of the reservations that name them. */
    Map<Owner, Long> byOwner() {
        Map<Owner, Long> all = new LinkedHashMap<>(used);
        unusedOf.forEach((reservation, unused) -> {
            List<Owner> owners = ownersOf(reservation);
            owners.forEach(owner -> all.merge(owner, Math.max(0, unused) / owners.size(), Long::sum));
        });
        return all;
    }

    long reported() {
        return Arrays.stream(reported).sum();
    }

    /** The time in each of the {@link #STATES}. */
    List<Long> breakdown() {
        long[] sums = new long[4];
        for (int hour = 0; hour < reported.length; hour++) {
            long left = reported[hour];
            long[] claims = {allocated[hour], down[hour], maintenance[hour], waiting[hour]};
            for (int i = 0; i < claims.length; i++) {
                long granted = Math.min(left, Math.max(0, claims[i]));
                sums[i] += granted;
                left -= granted;
            }
        }
        long idle = reported() - Arrays.stream(sums).sum();
        return List.of(sums[0], sums[1], sums[2], idle, sums[3], reported());
    }

    private void addRun(JobRecord job, Owner owner, long from, long to) {
        long amount = job.allocated().get(resource);
        long seconds = spread(allocated, from, to, amount);
        if (seconds > 0) {
            used.merge(owner, seconds * amount, Long::sum);
        }
        for (Reservation reservation : reservations.asMap().getOrDefault(job.reservation(), List.of())) {
            TimeSpan span = reservation.span();
            long counted = hasFlag(reservation, "IGNORE_JOBS") ? 0 : amount;
            long inside = spread(allocated, Math.max(from, span.start()), Math.min(to, span.end()), -counted);
            unusedOf.merge(reservation, -inside * amount, Long::sum);
        }
    }

    // Reserved nodes count as in use, unless the reservation may overlap running jobs.
    private void add(Reservation reservation) {
        long amount = HostList.expand(reservation.nodeList()).stream()
                .mapToLong(this::amountOn)
                .sum();
        long[] kind = hasFlag(reservation, "MAINT") ? maintenance : allocated;
        TimeSpan span = reservation.span();
        long seconds = spread(kind, span.start(), span.end(), hasFlag(reservation, "IGNORE_JOBS") ? 0 : amount);
        if (seconds > 0) {
            unusedOf.put(reservation, seconds * amount);
            reservations.put(reservation.name(), reservation);
        }
    }

    // An outage during maintenance is already counted as planned.
    private void add(NodeOutage outage) {
        TimeSpan span = outage.span();
        long amount = amountOn(outage.node());
        spread(down, span.start(), span.end(), amount);
        for (Reservation reservation : unusedOf.keySet()) {
            if (hasFlag(reservation, "MAINT")
                    && !hasFlag(reservation, "IGNORE_JOBS")
                    && span.overlaps(reservation.span())
                    && HostList.expand(reservation.nodeList()).contains(outage.node())) {
                long from = Math.max(span.start(), reservation.span().start());
                spread(down, from, Math.min(span.end(), reservation.span().end()), -amount);
            }
        }
    }

    private List<Owner> ownersOf(Reservation reservation) {
        List<String> users = Commas.items(reservation.options().text("Users", ""));
        List<String> accounts = Commas.items(reservation.options().text("Accounts", ""));
        return Stream.concat(
                        Stream.of(new Owner(Association.ROOT, "root")),
                        associations.stream().map(each -> new Owner(each.account(), each.user())))
                .filter(owner -> users.isEmpty() ? owner.user().isEmpty() : users.contains(owner.user()))
                .filter(owner -> accounts.isEmpty() ? !users.isEmpty() : accounts.contains(owner.account()))
                .distinct()
                .toList();
    }

    private long amountOn(String node) {
        return nodes.getOrDefault(node, Tres.NONE).get(resource);
    }

    private static boolean hasFlag(Reservation reservation, String flag) {
        return reservation.options().options("Flags").has(flag);
    }

    /** Adds an amount to each hour for the time that it shares with a span, and returns the seconds within the period. */
    private long spread(long[] hours, long from, long to, long amount) {
        long start = Math.max(from, period.start());
        long end = Math.min(to, period.end());
        for (long time = start; time < end; ) {
            int hour = (int) ((time - origin) / HOUR);
            long until = Math.min(end, origin + (hour + 1L) * HOUR);
            hours[hour] += amount * (until - time);
            time = until;
        }
        return Math.max(0, end - start);
    }
}
