import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.query.Database;
import dev.slurmlab.store.query.JobQuery;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** The parts of store.py that run inside the JVM: {@code fill DIR JOBS} and {@code query DIR}. */
public final class StoreBenchmark {
    private static final long FIRST_SUBMIT = 1_704_067_200;
    private static final double SECONDS_BETWEEN_JOBS = 31.536;
    private static final int HOURS = 101;
    private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();

    private StoreBenchmark() {}

    public static void main(String[] args) {
        if (args[0].equals("fill")) {
            fill(Path.of(args[1]), Integer.parseInt(args[2]));
        } else {
            query(Path.of(args[1]));
        }
    }

    /** Writes jobs like those of store.py's export through the writer that a simulation uses. */
    private static void fill(Path dir, int jobs) {
        Random random = new Random(1);
        JobRecord[] kinds = new JobRecord[2000];
        Arrays.setAll(kinds, StoreBenchmark::kind);
        long before = CLOCK.getCurrentThreadCpuTime();
        try (RunStore.Writer writer = RunStore.create(dir, true)) {
            for (int id = 1; id <= jobs; id++) {
                long submit = FIRST_SUBMIT + (long) (id * SECONDS_BETWEEN_JOBS);
                long start = submit + logNormal(random, 6);
                long seconds = logNormal(random, 7) + 2;
                boolean suspended = random.nextInt(25) == 0;
                writer.recorded(kinds[random.nextInt(kinds.length)].toBuilder()
                        .id(id)
                        .displayId(Integer.toString(id))
                        .submit(submit)
                        .eligible(submit)
                        .start(start)
                        .end(start + seconds)
                        .suspensions(suspended ? List.of(new TimeSpan(start + 1, start + seconds / 2)) : List.of())
                        .build());
            }
            writer.commit();
        }
        System.out.printf(Locale.ROOT, "%.2f%n", (CLOCK.getCurrentThreadCpuTime() - before) / 1e9);
    }

    private static JobRecord kind(int number) {
        int cpus = 1 << number % 7;
        Tres tres = Tres.parse("node=1,cpu=" + cpus + ",billing=" + cpus + ",mem=" + 4 * cpus + "G");
        return JobRecord.builder(0)
                .name("job" + number)
                .user("user" + number % 500)
                .account("account" + number % 50)
                .partition("batch")
                .qos("normal")
                .timeLimit(604_800)
                .state(JobState.COMPLETED)
                .requested(tres)
                .allocated(tres)
                .nodeList("n" + number)
                .build();
    }

    private static long logNormal(Random random, double mu) {
        return Math.min(604_000, (long) Math.exp(mu + 2 * random.nextGaussian()));
    }

    /** Prints for each state the median CPU and wall milliseconds of a one-hour query, and its mean number of rows. */
    private static void query(Path dir) {
        try (Database run = Database.open(dir)) {
            Random random = new Random(1);
            for (JobState state : List.of(JobState.RUNNING, JobState.PENDING, JobState.SUSPENDED)) {
                long[] cpu = new long[HOURS];
                long[] wall = new long[HOURS];
                long rows = 0;
                for (int i = 0; i < HOURS; i++) {
                    long from = random.nextLong(run.began(), run.ended());
                    JobQuery query = new JobQuery().window(new TimeSpan(from, from + 3600), List.of(state));
                    wall[i] = -System.nanoTime();
                    cpu[i] = -CLOCK.getCurrentThreadCpuTime();
                    rows += run.jobs(query).toList().size();
                    cpu[i] += CLOCK.getCurrentThreadCpuTime();
                    wall[i] += System.nanoTime();
                }
                System.out.printf(
                        Locale.ROOT, "%s %.2f %.2f %d%n", state.code(), median(cpu), median(wall), rows / HOURS);
            }
        }
    }

    private static double median(long[] nanoseconds) {
        Arrays.sort(nanoseconds);
        return nanoseconds[nanoseconds.length / 2] / 1e6;
    }
}
