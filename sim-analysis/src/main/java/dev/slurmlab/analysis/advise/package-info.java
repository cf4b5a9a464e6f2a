@NullMarked
package dev.slurmlab.analysis.advise;

import org.jspecify.annotations.NullMarked;
