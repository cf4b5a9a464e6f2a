@NullMarked
package dev.slurmlab.store.query;

import org.jspecify.annotations.NullMarked;
