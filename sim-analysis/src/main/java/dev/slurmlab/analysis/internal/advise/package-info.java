@NullMarked
package dev.slurmlab.analysis.internal.advise;

import org.jspecify.annotations.NullMarked;
