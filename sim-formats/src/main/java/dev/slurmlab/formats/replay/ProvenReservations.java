package dev.slurmlab.formats.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.formats.history.RequestRecovery;
import dev.slurmlab.formats.internal.accounts.ReservationLog;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a history adds to the site's reservations: who used them, and that they were made after the jobs in their way. */
final class ProvenReservations {
    private static final Pattern TYPED = Pattern.compile("\\s--reservation[= ](\\S+)");
    private static final Pattern RECURRING = Pattern.compile("(?i)HOURLY|DAILY|WEEK");

    /** One reservation, over all the commands that name it. */
    private static final class Known {
        final RangeSet<Long> times = TreeRangeSet.create();
        final Set<String> users = new TreeSet<>();
        final Set<String> accounts = new TreeSet<>();
        Set<String> firstNodes = Set.of();
        int commands;
        long notYetMade;
        long firstUse = Times.NEVER;
    }

    private final Map<String, Known> byName = new HashMap<>();
    private final NavigableMap<Long, List<Known>> byFirstStart = new TreeMap<>();

    ProvenReservations(Site site) {
        for (AdminCommand command : site.commands()) {
            boolean creates = command.verb() == AdminCommand.Verb.CREATE_RESERVATION;
            if (!creates && command.verb() != AdminCommand.Verb.UPDATE_RESERVATION) {
                continue;
            }
            Known known = byName.computeIfAbsent(nameOf(command), absent -> new Known());
            known.commands++;
            Optional<TimeSpan> span = ReservationLog.span(command, site.zone());
            known.times.add(
                    span.isEmpty() || recurs(command)
                            ? Range.all()
                            : Range.closed(span.get().start(), span.get().end()));
            if (creates && command.time() == 0 && span.isPresent() && !recurs(command)) {
                known.firstNodes =
                        Set.copyOf(HostList.expandOrEmpty(command.options().text("Nodes", "")));
                byFirstStart
                        .computeIfAbsent(span.get().start(), absent -> new ArrayList<>())
                        .add(known);
            }
        }
    }

    private static String nameOf(AdminCommand command) {
        return command.targets().isEmpty()
                ? command.options().text("ReservationName", "")
                : command.targets().get(0);
    }

    private static boolean recurs(AdminCommand command) {
        return RECURRING.matcher(command.options().text("Flags", "")).find();
    }

    /** The reservation that a job was in. sacct has none for one that recurs, but the command line does. */
    static String of(JobRecord job) {
        String line = job.columns().getOrDefault("SubmitLine", "");
        if (!job.reservation().isEmpty() || !line.contains("--reservation")) {
            return job.reservation();
        }
        Matcher typed = TYPED.matcher(line);
        return typed.find() ? typed.group(1) : "";
    }

    /** Whether the site has the job's reservation, at the time at which the job ran. */
    boolean defines(JobRecord job) {
        Known known = byName.get(of(job));
        return known != null
                && (job.started()
                        ? known.times.contains(job.start())
                        : known.times.intersects(Range.atLeast(job.submit())));
    }

    void add(JobRecord job, String account) {
        if (byName.isEmpty()) {
            return;
        }
        if (defines(job)) {
            Known known = requireNonNull(byName.get(of(job)));
            known.users.add(RequestRecovery.userOf(job));
            known.accounts.add(account);
            known.firstUse = Math.min(known.firstUse, job.submit());
        } else if (job.started() && job.timeLimit() > 0) {
            for (List<Known> crossed : byFirstStart
                    .subMap(job.start(), false, job.start() + job.timeLimit(), false)
                    .values()) {
                for (Known known : crossed) {
                    if (job.start() > known.notYetMade
                            && !Collections.disjoint(known.firstNodes, HostList.expandOrEmpty(job.nodeList()))) {
                        known.notYetMade = job.start();
                    }
                }
            }
        }
    }

    UnaryOperator<Site> from(long since) {
        return site -> site.toBuilder()
                .commands(site.commands().stream()
                        .map(command -> completed(command, since, site.zone()))
                        .sorted(Comparator.comparingLong(AdminCommand::time))
                        .toList())
                .build();
    }

    private AdminCommand completed(AdminCommand command, long since, ZoneId zone) {
        Known known = command.verb() == AdminCommand.Verb.CREATE_RESERVATION ? byName.get(nameOf(command)) : null;
        if (known == null) {
            return command;
        }
        Settings options = admitting(known, command.options());
        Optional<TimeSpan> span = ReservationLog.span(command, zone);
        if (command.time() == 0
                && known.commands == 1
                && recurs(command)
                && span.isPresent()
                && span.get().start() > since) {
            // scontrol shows the next occurrence. Whole weeks keep every kind of recurrence in step.
            long weeks = 1 + (span.get().start() - since) / (7 * 86_400);
            long start = Instant.ofEpochSecond(span.get().start())
                    .atZone(zone)
                    .minusWeeks(weeks)
                    .toEpochSecond();
            options = ReservationLog.during(
                    options, new TimeSpan(start, start + span.get().length()), zone);
        }
        long made = known.notYetMade == 0 ? command.time() : Math.min(known.notYetMade + 1, known.firstUse);
        return new AdminCommand(made, command.verb(), command.targets(), options, command.location());
    }

    /** The lists may have changed since, and the database keeps none. Who is in which group is unknown. */
    private static Settings admitting(Known known, Settings options) {
        if (known.users.isEmpty()) {
            return options;
        }
        Settings open = options.without("Groups");
        open = options.has("Accounts") ? joined(open, "Accounts", known.accounts) : open;
        return options.has("Users") || options.has("Groups") ? joined(open, "Users", known.users) : open;
    }

    private static Settings joined(Settings options, String key, Set<String> names) {
        List<String> listed = options.get(key).map(Setting::asList).orElse(List.of());
        if (!listed.isEmpty() && listed.stream().allMatch(item -> item.startsWith("-"))) {
            return options.with(
                    key,
                    listed.stream()
                            .filter(item -> !names.contains(item.substring(1)))
                            .collect(Collectors.joining(",")));
        }
        return options.with(
                key, Stream.concat(listed.stream(), names.stream()).distinct().collect(Collectors.joining(",")));
    }
}
