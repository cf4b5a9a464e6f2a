@NullMarked
package dev.slurmlab.inspect.run;

import org.jspecify.annotations.NullMarked;
