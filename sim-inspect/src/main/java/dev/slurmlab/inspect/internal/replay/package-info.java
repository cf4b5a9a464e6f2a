@NullMarked
package dev.slurmlab.inspect.internal.replay;

import org.jspecify.annotations.NullMarked;
