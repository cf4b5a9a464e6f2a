@NullMarked
package dev.slurmlab.inspect.explain;

import org.jspecify.annotations.NullMarked;
