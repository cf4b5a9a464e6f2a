@NullMarked
package dev.slurmlab.priority.internal;

import org.jspecify.annotations.NullMarked;
