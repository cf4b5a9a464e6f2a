@NullMarked
package dev.slurmlab.formats.sbatch;

import org.jspecify.annotations.NullMarked;
