@NullMarked
package dev.slurmlab.analysis.validate;

import org.jspecify.annotations.NullMarked;
