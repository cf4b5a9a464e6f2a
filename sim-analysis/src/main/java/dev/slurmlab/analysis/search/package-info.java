/** Searches settings for a goal. */
@NullMarked
package dev.slurmlab.analysis.search;

import org.jspecify.annotations.NullMarked;
