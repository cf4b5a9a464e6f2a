/** From a request to a pending job, or a refusal. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.admission;
