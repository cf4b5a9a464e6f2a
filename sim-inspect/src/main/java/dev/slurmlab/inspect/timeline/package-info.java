@NullMarked
package dev.slurmlab.inspect.timeline;

import org.jspecify.annotations.NullMarked;
