package dev.slurmlab.store;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.query.Database;
import dev.slurmlab.store.query.JobQuery;
import dev.slurmlab.store.query.Meta;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A run or an imported history: the file {@code run.db} in a folder of its own, described in docs/run-db.md.
 *
 * <p>Any number of processes may read one run, and need no permission to write. A reader keeps seeing the run that it
 * opened even if that is replaced, and may be shared by threads. A missing, damaged or newer file is an {@link
 * dev.slurmlab.api.InputException}.
 */
public final class RunStore implements AutoCloseable {
    /**
     * A submission that Slurm refused.
     *
     * @param label the number by which the trace named the job, or 0
     * @param message what sbatch prints after "Batch job submission failed"
     * @param detail the line that sbatch prints before it; may be empty
     */
    public record Rejected(long time, long label, String name, String user, String message, String detail) {}

    /**
     * Listens to one run and stores it. The folder appears at {@link #commit}, whole; closing without a commit leaves
     * everything as it was. For one thread. A failure to write is an {@link UncheckedIOException}.
     */
    public interface Writer extends RunListener, AutoCloseable {
        /** Sets a fact about the run, replacing any earlier value. */
        void meta(String key, String value);

        /** Stores the bytes written to the returned stream under a new name. Close the stream before the commit. */
        OutputStream input(String name);

        /** Where to put further files, which the commit moves into the run's folder. */
        Path folder();

        /**
         * Declares the records that follow to be one export of real history; call it before each export. Of a run of a
         * job that several exports have, the commit keeps the most advanced record. It takes the run's first and last
         * moments from the records.
         */
        void markImported();

        void commit();

        @Override
        void close();
    }

    private final Database database;

    private RunStore(Database database) {
        this.database = database;
    }

    /**
     * Begins a run that will appear in {@code dir}, which must be absent or empty, or with {@code force} a run. Only
     * one writer at a time may aim at a folder.
     */
    public static Writer create(Path dir, boolean force) {
        return create(dir, new Output(force, Set::of));
    }

    /** For slurmlab's own commands, whose {@code output} knows which files must not be replaced. */
    public static Writer create(Path dir, Output output) {
        return RunWriter.begin(dir, output);
    }

    /** Opens the run in a folder, or the run.db that {@code dir} names. */
    public static RunStore open(Path dir) {
        return new RunStore(Database.open(dir));
    }

    /** Whether {@code dir} holds a run, sound or not. */
    public static boolean isRun(Path dir) {
        return Files.isRegularFile(dir.resolve(Database.FILE_NAME));
    }

    public Optional<String> meta(String key) {
        return database.meta(key);
    }

    /** The metrics of the whole run that its listener plugins gave. */
    public Map<String, Double> metrics() {
        return database.metrics();
    }

    /** The names of the stored inputs, in alphabetical order. */
    public List<String> inputNames() {
        return database.inputNames();
    }

    /** Reads a stored input from its beginning. Several streams may be open at once, on different threads. */
    public InputStream input(String name) {
        return database.input(name);
    }

    /** The run's first moment. */
    public long began() {
        return database.began();
    }

    /** The run's last moment. */
    public long ended() {
        return database.ended();
    }

    /** For a history or its replay, the time in which a job must be submitted to count in the figures. */
    public Optional<TimeSpan> window() {
        return meta(Meta.FROM)
                .map(from -> new TimeSpan(
                        Long.parseLong(from),
                        meta(Meta.UNTIL).map(Long::parseLong).orElse(Times.NEVER)));
    }

    /** When the last job was submitted or refused, requeues aside; {@link Times#UNKNOWN} if none was. */
    public long lastSubmission() {
        return database.lastSubmission();
    }

    public boolean isImported() {
        return database.isImported();
    }

    /** ClusterName; empty if it is unknown. */
    public String clusterName() {
        return database.clusterName();
    }

    /** The resources of the whole machine; empty for a history that was imported without its configuration. */
    public Tres total() {
        return database.total();
    }

    /** The resources of each partition, in the order of slurm.conf. */
    public Map<String, Tres> partitionTotals() {
        return database.partitionTotals();
    }

    /** The number of records. */
    public long jobCount() {
        return database.jobCount();
    }

    /** Every record in the order of writing, which for a simulation is the order of ending. Read as it is consumed. */
    public Stream<JobRecord> jobs() {
        return database.jobs();
    }

    /** The records of one job, or of all tasks or components of the array or heterogeneous job, in submit order. */
    public List<JobRecord> jobs(long id) {
        JobQuery query = new JobQuery().everyRun().ids(List.of(new JobQuery.Id(id, "")));
        return database.jobs(query).toList();
    }

    /** The records of jobs in the system, held ones too, at some time in a span (or at an empty one), in submit order. */
    public Stream<JobRecord> jobsDuring(TimeSpan span) {
        return database.jobs(new JobQuery().everyRun().present(span));
    }

    public List<Rejected> rejections() {
        return database.rejections(Rejected::new);
    }

    public List<NodeOutage> outages() {
        return database.outages();
    }

    public List<Reservation> reservations() {
        return database.reservations();
    }

    /** The backfill cycles that were planned in full, in time order. Read as it is consumed. */
    public Stream<CycleStats> cycles() {
        return database.cycles();
    }

    /** Also ends every stream that this store has given out. */
    @Override
    public void close() {
        database.close();
    }

    /** When nodes were powered down, if the run's site gives their watts. */
    public List<NodeOutage> poweredDown() {
        return database.poweredDown();
    }
}
