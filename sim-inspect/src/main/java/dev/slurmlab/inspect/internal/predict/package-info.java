@NullMarked
package dev.slurmlab.inspect.internal.predict;

import org.jspecify.annotations.NullMarked;
