@NullMarked
package dev.slurmlab.analysis.sweep;

import org.jspecify.annotations.NullMarked;
