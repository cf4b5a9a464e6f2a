@NullMarked
package dev.slurmlab.store.internal.sql;

import org.jspecify.annotations.NullMarked;
