/** From the launch to the end of completing. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.running;
