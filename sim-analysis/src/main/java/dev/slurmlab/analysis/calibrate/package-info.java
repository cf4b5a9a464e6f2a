@NullMarked
package dev.slurmlab.analysis.calibrate;

import org.jspecify.annotations.NullMarked;
