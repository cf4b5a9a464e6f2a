@NullMarked
package dev.slurmlab.analysis.internal.report;

import org.jspecify.annotations.NullMarked;
