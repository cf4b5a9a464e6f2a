@NullMarked
package dev.slurmlab.inspect.internal.run;

import org.jspecify.annotations.NullMarked;
