/** sched/backfill. Only its factory is public, because ServiceLoader needs that. */
@NullMarked
package dev.slurmlab.backfill.internal;

import org.jspecify.annotations.NullMarked;
