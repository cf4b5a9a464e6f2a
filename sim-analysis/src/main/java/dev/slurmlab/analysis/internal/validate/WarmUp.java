package dev.slurmlab.analysis.internal.validate;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.history.Histories;
import dev.slurmlab.formats.internal.text.ReadOptions;
import dev.slurmlab.formats.internal.workload.Workloads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Where a replay of a history begins, and which part of it counts. */
public final class WarmUp {
    /** Where fair-share usage at the warm start comes from. */
    public enum Usage {
        /** The RawUsage in the account files; the jobs before the start then add nothing. */
        SSHARE,
        /** The jobs before the start; any RawUsage is set aside. */
        HISTORY
    }

    private static final String KEY = "WarmStart";

    private final Workload workload;
    private final Warnings warnings;
    private Site site;
    private long first = Times.NEVER;
    private long last = Times.UNKNOWN;
    private boolean recorded;
    private long from;
    private long until;

    /** Reads the workload once. Its own times hold from here on, whatever sim.conf says. */
    public WarmUp(Site site, Workload workload, Warnings warnings) {
        this.site = site;
        this.workload = workload;
        this.warnings = warnings;
        try (Stream<WorkloadEvent> events = workload.events()) {
            events.filter(Submission.class::isInstance).forEach(event -> note((Submission) event));
        }
        if (!recorded || workload.origin().isEmpty()) {
            throw new InputException(
                    "the workload does not say when its jobs really started",
                    "use a history with Submit, Start and End, exported with: " + Histories.EXPORT_COMMAND);
        }
        from = first;
        until = last + 1;
        keepRealTimes();
        site.settings().get(KEY).ifPresent(setting -> from = setting.parse(this::time));
    }

    /** Begins scheduling at a time, with the jobs and the queue as they then were. */
    public WarmUp from(String time) {
        from = time(time);
        if (from > last) {
            throw new InputException(
                    Location.of("--from"), "no job was submitted from " + format(from) + " on", coverage());
        }
        from = Math.max(from, first);
        site = site.toBuilder()
                .settings(site.settings().with(KEY, Long.toString(from)))
                .build();
        return this;
    }

    /** Counts only the jobs that were submitted before a time. */
    public WarmUp until(String time) {
        until = Math.min(until, time(time));
        return this;
    }

    public WarmUp usage(Usage source) {
        Accounts accounts = site.accounts();
        if (accounts.associations().stream().allMatch(association -> association.initialUsage() == 0)) {
            return this;
        }
        if (source == Usage.HISTORY) {
            List<Association> unused = accounts.associations().stream()
                    .map(association -> association.toBuilder().initialUsage(0).build())
                    .toList();
            site = site.toBuilder()
                    .accounts(new Accounts(unused, accounts.qos(), accounts.users()))
                    .build();
        } else {
            warnings.warn(
                    Location.NONE,
                    "RawUsage is taken as the usage at " + format(from)
                            + "; if sshare was run later, give --usage history");
        }
        return this;
    }

    public Site site() {
        return site;
    }

    /** From the start of scheduling to the last submission, after which the queue only drains. */
    public TimeSpan window() {
        if (until <= from) {
            throw new InputException("no job was submitted between --from and --until", coverage());
        }
        return new TimeSpan(Math.max(from, first), Math.max(until, first));
    }

    /** The site with the commands of an events file, such as the one that validate writes, at their own times. */
    public static Site withCommands(Site site, Path file, Warnings warnings) {
        Workload commands = Workloads.read(file, ReadOptions.of(site.zone(), warnings));
        long origin = commands.origin()
                .orElseThrow(() -> new InputException(
                        Location.of(file.toString()),
                        "the file does not say when its times begin",
                        "give it a first line such as: # origin=1740988800"));
        List<AdminCommand> all = new ArrayList<>(site.commands());
        try (Stream<WorkloadEvent> events = commands.events()) {
            events.forEach(event -> all.add(shifted(event, origin)));
        }
        all.sort(Comparator.comparingLong(AdminCommand::time));
        return site.toBuilder().commands(all).build();
    }

    private static AdminCommand shifted(WorkloadEvent event, long origin) {
        if (event instanceof AdminCommand command) {
            return new AdminCommand(
                    origin + command.time(), command.verb(), command.targets(), command.options(), command.location());
        }
        throw new InputException(event.location(), "--events takes no jobs", "keep only the lines of scontrol");
    }

    private void note(Submission job) {
        long time = workload.origin().orElse(0) + job.time();
        first = Math.min(first, time);
        last = Math.max(last, time);
        recorded |= job.recorded().isPresent();
    }

    private void keepRealTimes() {
        List<Setting> kept = new ArrayList<>();
        for (Setting setting : site.settings().all()) {
            if (setting.key().matches("(?i)TimeStart|SecondsBeforeFirstJob")) {
                warnings.warn(setting.location(), setting.key() + " is set aside: a history keeps its own times");
            } else {
                kept.add(setting);
            }
        }
        site = site.toBuilder().settings(Settings.of(kept)).build();
    }

    private long time(String text) {
        return text.matches("\\d{1,11}") ? Long.parseLong(text) : Times.parsePast(text, last, site.zone());
    }

    private String coverage() {
        return "the history's submissions run from " + format(first) + " to " + format(last);
    }

    private String format(long time) {
        return Times.format(time, site.zone());
    }
}
