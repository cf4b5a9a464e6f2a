/** Who is eligible, in which order. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.queue;
