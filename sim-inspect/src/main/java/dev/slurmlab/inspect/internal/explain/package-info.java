@NullMarked
package dev.slurmlab.inspect.internal.explain;

import org.jspecify.annotations.NullMarked;
