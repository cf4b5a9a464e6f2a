@NullMarked
package dev.slurmlab.analysis.internal.syntax;

import org.jspecify.annotations.NullMarked;
