@NullMarked
package dev.slurmlab.formats.internal.csv;

import org.jspecify.annotations.NullMarked;
