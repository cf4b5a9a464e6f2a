/** What users and administrators do to a cluster, in time order. */
@NullMarked
package dev.slurmlab.api.workload;

import org.jspecify.annotations.NullMarked;
