/** Advance reservations, and the licences that they can hold. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.reservations;
