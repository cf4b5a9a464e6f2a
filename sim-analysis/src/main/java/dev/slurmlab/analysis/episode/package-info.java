/** A simulation whose starts are decided from outside, one at a time, as a learning agent needs. */
@NullMarked
package dev.slurmlab.analysis.episode;

import org.jspecify.annotations.NullMarked;
