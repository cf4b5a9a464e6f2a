/** The simulator as a library. {@link dev.slurmlab.engine.Simulation} is its only public class. */
@NullMarked
package dev.slurmlab.engine;

import org.jspecify.annotations.NullMarked;
