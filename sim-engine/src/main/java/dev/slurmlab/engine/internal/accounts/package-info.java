/** Associations, and the limits on them and on QOS. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.accounts;
