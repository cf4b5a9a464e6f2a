@NullMarked
package dev.slurmlab.inspect.internal.check;

import org.jspecify.annotations.NullMarked;
