package dev.slurmlab.analysis.generate;

import java.util.Iterator;
import org.apache.commons.math3.random.MersenneTwister;
import org.apache.commons.math3.random.RandomGenerator;

/** The endless sequence of jobs of one seed, arriving in bursts at one burst per unit of time on average. */
final class Arrivals {
    private final JobSource source;
    private final RandomGenerator random;
    private Iterator<Draft> burst;
    private double time;

    Arrivals(JobSource source, long seed) {
        this.source = source;
        random = new MersenneTwister(seed);
        burst = source.drawBurst(random).iterator();
    }

    Draft next() {
        if (!burst.hasNext()) {
            time -= StrictMath.log(1 - random.nextDouble());
            burst = source.drawBurst(random).iterator();
        }
        return burst.next();
    }

    /** When the latest job arrived. */
    double time() {
        return time;
    }
}
