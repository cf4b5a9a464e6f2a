@NullMarked
package dev.slurmlab.formats.output;

import org.jspecify.annotations.NullMarked;
