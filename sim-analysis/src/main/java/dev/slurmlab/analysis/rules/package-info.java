/** The language of rules on jobs, and the submit filter that applies it. */
@NullMarked
package dev.slurmlab.analysis.rules;

import org.jspecify.annotations.NullMarked;
