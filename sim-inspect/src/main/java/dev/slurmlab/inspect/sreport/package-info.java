@NullMarked
package dev.slurmlab.inspect.sreport;

import org.jspecify.annotations.NullMarked;
