package dev.slurmlab.analysis.calibrate;

import dev.slurmlab.formats.output.Percentiles;
import dev.slurmlab.formats.sdiag.SdiagSample;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The service time and the rate of one command's calls.
 *
 * @param rate calls a second; NaN unless the samples span some time
 */
record CallFit(String command, double micros, double rate, long calls) {
    /** sdiag's times include waiting for locks, so the quiet intervals come nearest to the service alone. */
    private static final int QUIET_PERCENTILE = 25;

    static Optional<CallFit> of(String command, List<String> rpcs, List<SdiagSample> samples) {
        List<Double> means = new ArrayList<>();
        double calls = 0;
        double timedCalls = 0;
        double seconds = 0;
        SdiagSample before = new SdiagSample();
        for (SdiagSample sample : samples) {
            boolean reset = sample.calls(rpcs, "count") < before.calls(rpcs, "count")
                    || sample.calls(rpcs, "total_time") < before.calls(rpcs, "total_time");
            SdiagSample base = reset ? new SdiagSample() : before;
            double count = sample.calls(rpcs, "count") - base.calls(rpcs, "count");
            if (count > 0) {
                means.add((sample.calls(rpcs, "total_time") - base.calls(rpcs, "total_time")) / count);
                calls += count;
            }
            // The counts outlive the nightly reset, so "Data since" gives no rate; only two samples do.
            double elapsed = sample.get(SdiagSample.TIME) - base.get(SdiagSample.TIME);
            if (elapsed > 0) {
                timedCalls += count;
                seconds += elapsed;
            }
            before = sample;
        }
        if (means.isEmpty()) {
            return Optional.empty();
        }
        double micros = Percentiles.of(means.stream().sorted().toList(), QUIET_PERCENTILE);
        return Optional.of(
                new CallFit(command, micros, timedCalls > 0 ? timedCalls / seconds : Double.NaN, (long) calls));
    }
}
