@NullMarked
package dev.slurmlab.analysis.internal.metrics;

import org.jspecify.annotations.NullMarked;
