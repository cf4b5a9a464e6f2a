@NullMarked
package dev.slurmlab.analysis.internal.tables;

import org.jspecify.annotations.NullMarked;
