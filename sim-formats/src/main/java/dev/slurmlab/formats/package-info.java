@NullMarked
package dev.slurmlab.formats;

import org.jspecify.annotations.NullMarked;
