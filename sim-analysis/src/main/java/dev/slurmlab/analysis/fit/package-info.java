/** Infers from a history what a site's files leave out. */
@NullMarked
package dev.slurmlab.analysis.fit;

import org.jspecify.annotations.NullMarked;
