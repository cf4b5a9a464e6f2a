/** The virtual clock, timers and typed changes. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.time;
