package dev.slurmlab.analysis.generate;

import java.util.List;
import org.apache.commons.math3.random.RandomGenerator;

/** Draws jobs. It keeps no state between draws, so that several threads can use it. */
@FunctionalInterface
interface JobSource {
    /** One or more jobs that a user submits at one moment. */
    List<Draft> drawBurst(RandomGenerator random);
}
