@NullMarked
package dev.slurmlab.store;

import org.jspecify.annotations.NullMarked;
