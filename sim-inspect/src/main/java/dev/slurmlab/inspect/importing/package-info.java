@NullMarked
package dev.slurmlab.inspect.importing;

import org.jspecify.annotations.NullMarked;
