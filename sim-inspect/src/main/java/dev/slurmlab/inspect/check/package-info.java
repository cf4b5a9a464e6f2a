@NullMarked
package dev.slurmlab.inspect.check;

import org.jspecify.annotations.NullMarked;
