/** Jobs, arrays, entries, runs, ids and records. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.jobs;
