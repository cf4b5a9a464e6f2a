@NullMarked
package dev.slurmlab.analysis.internal.sweep;

import org.jspecify.annotations.NullMarked;
