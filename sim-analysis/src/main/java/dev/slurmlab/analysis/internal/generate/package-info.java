@NullMarked
package dev.slurmlab.analysis.internal.generate;

import org.jspecify.annotations.NullMarked;
