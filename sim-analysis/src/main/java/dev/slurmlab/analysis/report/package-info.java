@NullMarked
package dev.slurmlab.analysis.report;

import org.jspecify.annotations.NullMarked;
