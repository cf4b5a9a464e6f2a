@NullMarked
package dev.slurmlab.formats.internal.rows;

import org.jspecify.annotations.NullMarked;
