@NullMarked
package dev.slurmlab.analysis.generate;

import org.jspecify.annotations.NullMarked;
