@NullMarked
package dev.slurmlab.store.internal;

import org.jspecify.annotations.NullMarked;
