@NullMarked
package dev.slurmlab.inspect.sacct;

import org.jspecify.annotations.NullMarked;
