/** What a run produces: the records that it streams out, and its state at a moment. */
@NullMarked
package dev.slurmlab.api.result;

import org.jspecify.annotations.NullMarked;
