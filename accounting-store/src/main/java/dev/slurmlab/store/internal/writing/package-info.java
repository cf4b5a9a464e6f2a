@NullMarked
package dev.slurmlab.store.internal.writing;

import org.jspecify.annotations.NullMarked;
