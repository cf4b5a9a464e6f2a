@NullMarked
package dev.slurmlab.inspect.printing;

import org.jspecify.annotations.NullMarked;
