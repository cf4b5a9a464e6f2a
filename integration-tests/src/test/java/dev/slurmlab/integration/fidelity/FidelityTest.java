package dev.slurmlab.integration.fidelity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.cli.Checkout;
import dev.slurmlab.cli.Recording;
import dev.slurmlab.cli.Recording.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the simulator to what real Slurm did. */
class FidelityTest {
    private static final long START_TOLERANCE = 45;
    private static final double WAIT_MARGIN = 0.15;
    private static final double SPREAD_FACTOR = 1.3;

    static Stream<Recording> small() throws IOException {
        return Recording.all().filter(recording -> !recording.isChaotic());
    }

    static Stream<Recording> chaotic() throws IOException {
        return Recording.all().filter(Recording::isChaotic);
    }

    @ParameterizedTest
    @MethodSource("small")
    void everyRunHasTheRecordedStateCpusNodesAndStart(Recording recording) {
        Map<String, Run> real = recording.real();
        // A random scenario may hold races, so it is enough that one of ten seeds agrees.
        Map<String, Run> ours = LongStream.rangeClosed(1, recording.toString().startsWith("random-") ? 10 : 0)
                .mapToObj(recording::simulated)
                .filter(schedule -> schedule.keySet().equals(real.keySet())
                        && real.keySet().stream().allMatch(key -> agree(real.get(key), schedule.get(key))))
                .findFirst()
                .orElseGet(() -> recording.simulated(1));

        assertThat(ours.keySet()).as("runs of %s", recording).isEqualTo(real.keySet());
        assertThat(real.keySet().stream()
                        .filter(key -> !agree(real.get(key), ours.get(key)))
                        .map(key -> key + ": Slurm " + real.get(key) + ", slurmlab " + ours.get(key)))
                .as("differences in %s", recording)
                .isEmpty();
    }

    private static boolean agree(Run real, Run ours) {
        if (!real.started() || !ours.started()) {
            return real.start() == ours.start() && real.state().equals(ours.state());
        }
        return real.state().equals(ours.state())
                && real.cpus() == ours.cpus()
                && real.nodes().equals(ours.nodes())
                && Math.abs(real.start() - ours.start()) <= START_TOLERANCE;
    }

    @ParameterizedTest
    @MethodSource("small")
    void refusalsUseSlurmsWords(Recording recording) {
        List<String> messages = rejections(recording).map(Rejection::message).toList();

        List<String> real = Stream.of(
                        String.join("\n", recording.lines("rejected.txt")).split("\n\n", -1))
                .filter(refusal -> refusal.contains("submit_batch_job"))
                .map(refusal ->
                        refusal.strip().replaceFirst("(?s).*(?:error|fatal): (Batch job submission failed: )?", ""))
                .toList();
        assertThat(messages).as("refusals in %s", recording).isEqualTo(real);
    }

    @ParameterizedTest
    @ValueSource(strings = {"recorded", "recorded-26.05"})
    void aScriptSeesTheCountsThatSbatchSends(String folder) {
        Recording recording = new Recording(
                Checkout.ROOT.resolve("cli/src/test/recordings/lua-counts").resolve(folder));
        assertThat(rejections(recording).map(rejection -> "sbatch: error: " + rejection.detail()))
                .isNotEmpty()
                .isEqualTo(recording.lines("rejected.txt").stream()
                        .filter(line -> line.contains("num_tasks="))
                        .toList());
    }

    private static Stream<Rejection> rejections(Recording recording) {
        List<Rejection> rejections = new ArrayList<>();
        recording
                .simulation()
                .listener(new RunListener() {
                    @Override
                    public void rejected(Rejection rejection) {
                        rejections.add(rejection);
                    }
                })
                .run();
        return rejections.stream();
    }

    @ParameterizedTest
    @MethodSource("chaotic")
    void chaoticWorkloadsWaitAsLongAsInSlurmAndStrayNoFurther(Recording recording) {
        List<Map<String, Run>> real =
                recording.withRepeats().stream().map(Recording::real).toList();
        List<Map<String, Run>> ours =
                LongStream.rangeClosed(1, 10).mapToObj(recording::simulated).toList();

        assertThat(ours)
                .allSatisfy(schedule ->
                        assertThat(schedule.keySet()).isEqualTo(real.get(0).keySet()));
        var waits = real.stream().mapToDouble(Recording::meanWait).summaryStatistics();
        assertThat(ours.stream().mapToDouble(Recording::meanWait).average().orElseThrow())
                .as("mean wait in %s", recording)
                .isBetween(waits.getMin() * (1 - WAIT_MARGIN), waits.getMax() * (1 + WAIT_MARGIN));
        assertThat(meanDistance(real, ours))
                .as("distance in %s", recording)
                .isLessThanOrEqualTo(SPREAD_FACTOR * meanDistance(real, real));
    }

    private static double meanDistance(List<Map<String, Run>> these, List<Map<String, Run>> those) {
        return these.stream()
                .flatMapToDouble(one ->
                        those.stream().filter(other -> !other.equals(one)).mapToDouble(other -> distance(one, other)))
                .average()
                .orElseThrow();
    }

    private static double distance(Map<String, Run> one, Map<String, Run> other) {
        return one.keySet().stream()
                .filter(key -> one.get(key).started() && other.get(key).started())
                .mapToLong(key -> Math.abs(one.get(key).start() - other.get(key).start()))
                .average()
                .orElseThrow();
    }
}
