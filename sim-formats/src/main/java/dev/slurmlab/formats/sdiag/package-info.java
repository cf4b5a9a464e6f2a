@NullMarked
package dev.slurmlab.formats.sdiag;

import org.jspecify.annotations.NullMarked;
