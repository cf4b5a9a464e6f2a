@NullMarked
package dev.slurmlab.formats.internal.workload;

import org.jspecify.annotations.NullMarked;
