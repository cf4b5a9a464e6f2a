@NullMarked
package dev.slurmlab.inspect.internal.output;

import org.jspecify.annotations.NullMarked;
