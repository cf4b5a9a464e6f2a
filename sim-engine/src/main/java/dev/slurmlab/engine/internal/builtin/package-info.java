/** The engine's own plugins, which see only sim-api. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.builtin;
