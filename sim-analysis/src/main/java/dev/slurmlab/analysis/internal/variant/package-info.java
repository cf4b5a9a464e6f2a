@NullMarked
package dev.slurmlab.analysis.internal.variant;

import org.jspecify.annotations.NullMarked;
