@NullMarked
package dev.slurmlab.analysis.internal.validate;

import org.jspecify.annotations.NullMarked;
