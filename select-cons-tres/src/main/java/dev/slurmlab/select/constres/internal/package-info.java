/** select/cons_tres and its forerunner select/cons_res, which share nodes among jobs by cores, memory and GRES. */
@NullMarked
package dev.slurmlab.select.constres.internal;

import org.jspecify.annotations.NullMarked;
