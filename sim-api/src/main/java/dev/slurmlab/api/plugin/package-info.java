/**
 * The interfaces between the engine and its plugins.
 *
 * <p>A plugin implements one of the {@link dev.slurmlab.api.plugin.Plugin} types and what that creates. The engine
 * implements the contexts and views; later releases may add methods to those, so do not implement them yourself. Each
 * simulation has its own plugin instances and calls them from one thread. They must be deterministic: no wall clock, no
 * hash order, no static mutable state, and {@code StrictMath} rather than {@code Math} for powers and logarithms.
 */
@NullMarked
package dev.slurmlab.api.plugin;

import org.jspecify.annotations.NullMarked;
