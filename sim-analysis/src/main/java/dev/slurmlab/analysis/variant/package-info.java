@NullMarked
package dev.slurmlab.analysis.variant;

import org.jspecify.annotations.NullMarked;
