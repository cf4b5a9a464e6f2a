/** JMH benchmarks of the simulator's inner loops. */
@NullMarked
package dev.slurmlab.benchmarks;

import org.jspecify.annotations.NullMarked;
