/** Values that every part of slurmlab shares: Slurm's syntaxes, node masks, settings and input errors. */
@NullMarked
package dev.slurmlab.api;

import org.jspecify.annotations.NullMarked;
