@NullMarked
package dev.slurmlab.inspect.internal.timeline;

import org.jspecify.annotations.NullMarked;
