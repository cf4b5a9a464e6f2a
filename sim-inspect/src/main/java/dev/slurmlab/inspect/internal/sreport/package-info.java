@NullMarked
package dev.slurmlab.inspect.internal.sreport;

import org.jspecify.annotations.NullMarked;
