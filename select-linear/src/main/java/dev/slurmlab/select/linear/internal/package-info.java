/** select/linear, which gives jobs whole nodes. */
@NullMarked
package dev.slurmlab.select.linear.internal;

import org.jspecify.annotations.NullMarked;
