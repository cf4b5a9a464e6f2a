@NullMarked
package dev.slurmlab.formats.internal.output;

import org.jspecify.annotations.NullMarked;
