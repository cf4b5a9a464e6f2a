/** One attempt to start a job. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.starting;
