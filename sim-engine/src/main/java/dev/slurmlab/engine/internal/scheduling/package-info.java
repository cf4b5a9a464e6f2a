/** The main pass: when it runs, its walk and the reasons that it gives; and warm starts. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.scheduling;
