package dev.slurmlab.formats.replay;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.history.Histories;
import java.time.ZoneId;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies {@code --from}, {@code --until} and {@code WarmStart} to a workload's window, which they can only narrow. */
public record Narrowing(Optional<String> from, Optional<String> until, Site site, Warnings warnings) {
    public Workload applyTo(Workload workload) {
        Optional<Setting> warmStart = moment("WarmStart");
        if (from.isEmpty() && until.isEmpty() && warmStart.isEmpty()) {
            return workload;
        }
        Submitted jobs = new Submitted(workload);
        long first = jobs.times.getMin();
        long last = jobs.times.getMax();
        if (!jobs.anyRecorded || workload.origin().isEmpty()) {
            throw new InputException(
                    warmStart.map(Setting::location).orElse(Location.NONE),
                    "the workload does not say when its jobs really started",
                    "use a history with Submit, Start and End, exported with: " + Histories.EXPORT_COMMAND);
        }
        Window whole = workload.window().orElse(new Window(first, first, last + 1, Times.NEVER));
        Optional<Setting> begins =
                from.map(text -> new Setting("--from", text, Location.NONE)).or(() -> warmStart);
        long start = begins.map(setting -> time(setting, last)).orElse(whole.from());
        long end = until.map(text -> time(new Setting("--until", text, Location.NONE), last))
                .orElse(whole.until());
        Window window = whole.narrowed(start, end);
        if (start > last || window.counted().length() == 0) {
            throw new InputException(
                    start > last
                            ? "no job was submitted from " + format(start) + " on"
                            : "no job was submitted between --from and --until",
                    "the history's submissions run from " + format(Math.max(first, whole.from())) + " to "
                            + format(last));
        }
        if (start < whole.from() && whole.from() > first) {
            warnings.warn(
                    Location.NONE,
                    "the history is not complete enough before " + format(whole.from())
                            + ", so the window begins then");
        }
        return Workload.of(workload::events, workload.origin(), Optional.of(window));
    }

    /** The UB simulator writes 0 or 1 for none. */
    private Optional<Setting> moment(String key) {
        return site.settings().get(key).filter(setting -> !setting.value().matches("[01]"));
    }

    private long time(Setting setting, long now) {
        return moment(setting, now, site.zone());
    }

    /** Reads a date, or epoch seconds. */
    public static long moment(Setting setting, long now, ZoneId zone) {
        return setting.parse(
                text -> text.matches("\\d{1,11}") ? Long.parseLong(text) : Times.parsePast(text, now, zone));
    }

    private String format(long time) {
        return Times.format(time, site.zone());
    }

    private static final class Submitted {
        final LongSummaryStatistics times = new LongSummaryStatistics();
        boolean anyRecorded;

        Submitted(Workload workload) {
            long origin = workload.origin().orElse(0);
            try (Stream<WorkloadEvent> events = workload.events()) {
                events.forEach(event -> {
                    if (event instanceof Submission job) {
                        times.accept(origin + job.time());
                        anyRecorded |= job.recorded().isPresent();
                    }
                });
            }
        }
    }
}
