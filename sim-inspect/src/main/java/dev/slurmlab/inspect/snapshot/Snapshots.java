package dev.slurmlab.inspect.snapshot;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.client.Screen;
import dev.slurmlab.inspect.client.Sdiag;
import dev.slurmlab.inspect.client.Sinfo;
import dev.slurmlab.inspect.client.Sprio;
import dev.slurmlab.inspect.client.Squeue;
import dev.slurmlab.inspect.internal.replay.Replay;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.moment.Observer;
import dev.slurmlab.inspect.moment.Statistics;
import dev.slurmlab.inspect.printing.TimeFormat;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Writes the files that the UB Slurm Simulator's keys ask for, into one folder whatever paths the configuration names.
 * Call {@link #listenTo} before a simulation is built, and let {@link #run} take it to its end.
 */
public final class Snapshots implements AutoCloseable {
    private static final List<String> PERIODS = List.of("squeuePeriod", "sinfoPeriod", "sprioPeriod", "sdiagPeriod");
    private static final String CYCLES = "SimStats";
    private static final String RULE = "#".repeat(79);

    /** A command that is repeated every {@code period} seconds from the start of the run. */
    private record Series(long period, Consumer<Moment> printer) {
        long nextFrom(long time, long began) {
            return time + Math.floorMod(began - time, period);
        }
    }

    private final Site site;
    private final OutputFolder folder;
    private final Observer observer = new Observer();
    private final List<RunListener> listeners = new ArrayList<>();
    private final List<Series> series = new ArrayList<>();

    /** Writes nothing if the site asks for nothing. */
    public Snapshots(Site site, Path folder) {
        this.site = site;
        this.folder = new OutputFolder(folder);
        if (requests(site).isEmpty()) {
            return;
        }
        listeners.add(new JobcompLog(site, this.folder.create("jobcomp.log")));
        if (site.settings().has(CYCLES)) {
            listeners.add(new CycleLog(site.zone(), this.folder.create("simstat_backfill.csv")));
        }
        repeat("squeue", new Squeue()::print);
        repeat("sinfo", new Sinfo()::print);
        repeat("sdiag", Sdiag::print);
        repeatSprio();
        if (!series.isEmpty()) {
            listeners.add(observer);
        }
    }

    /** The settings by which a site asks for these files. */
    public static List<Setting> requests(Site site) {
        Settings settings = site.settings();
        return Stream.of(
                        PERIODS.stream()
                                .filter(key -> settings.count(key, 0) > 0)
                                .flatMap(key -> settings.get(key).stream()),
                        settings.get(CYCLES).stream(),
                        settings.get("JobCompType").filter(type -> type.value().endsWith("/filesacctout")).stream())
                .flatMap(Function.identity())
                .toList();
    }

    public Simulation.Builder listenTo(Simulation.Builder simulation) {
        listeners.forEach(simulation::listener);
        return simulation;
    }

    /** Runs to the end, pausing for each snapshot and planning in full wherever the files need it. */
    public void run(Simulation simulation, boolean exhaustive) {
        boolean countsCycles = period("sdiag") > 0 || site.settings().has(CYCLES);
        boolean alwaysInFull = exhaustive || countsCycles;
        long began = simulation.state().began();
        long leadTime = Replay.leadTime(site);
        simulation.setExhaustive(alwaysInFull);
        long reached = began - 1;
        while (!series.isEmpty()) {
            long time = nextPause(reached + 1, began);
            if (!alwaysInFull && time - leadTime > reached) {
                simulation.setExhaustive(false);
                simulation.runUntil(time - leadTime);
            }
            simulation.setExhaustive(true);
            if (!simulation.runUntil(time)) {
                break;
            }
            write(simulation.state(), began);
            reached = time;
        }
        simulation.run();
        folder.close();
    }

    private long nextPause(long from, long began) {
        long next = series.stream()
                .mapToLong(one -> one.nextFrom(from, began))
                .min()
                .orElseThrow();
        return period("sdiag") > 0 ? Math.min(next, Statistics.nextReset(from) - 1) : next;
    }

    private void write(ClusterState state, long began) {
        long now = state.now();
        Moment moment = observer.moment(state);
        series.stream().filter(one -> one.nextFrom(now, began) == now).forEach(one -> one.printer.accept(moment));
        if (Statistics.nextReset(now) == now + 1) {
            observer.resetStatistics(state);
        }
    }

    private long period(String command) {
        return site.settings().count(command + "Period", 0);
    }

    private void repeat(String command, BiConsumer<Moment, Screen> printer) {
        if (period(command) == 0) {
            return;
        }
        PrintWriter out = folder.create(command + ".out");
        series.add(new Series(period(command), moment -> {
            out.print(RULE + "\nt: " + Stamps.ctime(moment.now(), site.zone()) + "\n");
            printer.accept(moment, new Screen(out, site.zone(), new TimeFormat("", site.zone(), moment.now())));
        }));
    }

    private void repeatSprio() {
        Sprio sprio = new Sprio();
        sprio.list.longFormat = true;
        repeat("sprio", (moment, screen) -> sprio.print(moment, screen, Warnings.IGNORE));
        if (period("sprio") > 0) {
            series.add(new Series(period("sprio"), new PriorityLog(site.zone(), folder.create("sprio.csv"))::add));
        }
    }

    @Override
    public void close() {
        folder.close();
    }
}
