@NullMarked
package dev.slurmlab.analysis.metrics;

import org.jspecify.annotations.NullMarked;
