@NullMarked
package dev.slurmlab.inspect.internal.sacct;

import org.jspecify.annotations.NullMarked;
