@NullMarked
package dev.slurmlab.formats.workload;

import org.jspecify.annotations.NullMarked;
