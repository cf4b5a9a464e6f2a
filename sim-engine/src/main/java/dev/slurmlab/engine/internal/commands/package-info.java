/** scontrol and scancel. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.commands;
