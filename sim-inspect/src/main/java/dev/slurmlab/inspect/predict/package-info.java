@NullMarked
package dev.slurmlab.inspect.predict;

import org.jspecify.annotations.NullMarked;
