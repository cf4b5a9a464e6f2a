package dev.slurmlab.integration.fuzz;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** Fuzzes one parser for a time with fresh seeds, and saves the shortest input of each kind of failure. */
final class Campaign {
    private static final long HANG_CPU_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final Parser parser;
    private final Path finds;
    private final Map<String, Integer> shortest = new HashMap<>();
    private long tries;
    private long accepted;
    private volatile String input = "";
    private volatile long beganAtCpu;

    private Campaign(Parser parser, Path finds) {
        this.parser = parser;
        this.finds = finds;
    }

    /** Takes the parser, the seconds to run for, and the folder for finds. A hang ends the process early. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Campaign campaign = new Campaign(Parser.valueOf(args[0]), Files.createDirectories(Path.of(args[2])));
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(args[1]));
        Thread worker = new Thread(() -> campaign.runUntil(end));
        worker.setDaemon(true);
        worker.start();
        campaign.watch(worker);
    }

    private void runUntil(long end) {
        SplittableRandom seeds = new SplittableRandom();
        while (System.nanoTime() - end < 0) {
            beganAtCpu = THREADS.getCurrentThreadCpuTime();
            input = parser.input(seeds.nextLong());
            try {
                count(parser.check(input));
            } catch (IOException | RuntimeException | AssertionError | VirtualMachineError e) {
                count(false);
                save(e);
            }
        }
    }

    /** A hang is judged by CPU time, so that a busy machine makes none. */
    private void watch(Thread worker) throws InterruptedException {
        while (worker.isAlive() && THREADS.getThreadCpuTime(worker.getId()) - beganAtCpu < HANG_CPU_NANOS) {
            worker.join(200);
        }
        if (worker.isAlive()) {
            Throwable hang = new TimeoutException();
            hang.setStackTrace(worker.getStackTrace());
            save(hang);
        }
        synchronized (this) {
            System.out.printf("%s: %d tries, %d accepted, %d finds%n", parser, tries, accepted, shortest.size());
        }
    }

    private synchronized void count(boolean wasAccepted) {
        tries++;
        accepted += wasAccepted ? 1 : 0;
    }

    private synchronized void save(Throwable failure) {
        String kind = kind(failure);
        if (input.length() < shortest.getOrDefault(kind, Integer.MAX_VALUE)) {
            shortest.put(kind, input.length());
            try {
                Files.writeString(finds.resolve(kind + ".input"), input);
                Files.writeString(finds.resolve(kind + ".trace"), Throwables.getStackTraceAsString(failure));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private String kind(Throwable failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return Arrays.stream(cause.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.slurmlab."))
                .limit(2)
                .map(frame -> "-" + frame.getFileName() + frame.getLineNumber())
                .collect(Collectors.joining("", parser + "-" + cause.getClass().getSimpleName(), ""))
                .replace(".java", "");
    }
}
