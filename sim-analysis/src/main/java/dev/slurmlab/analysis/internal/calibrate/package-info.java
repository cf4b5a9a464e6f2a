@NullMarked
package dev.slurmlab.analysis.internal.calibrate;

import org.jspecify.annotations.NullMarked;
