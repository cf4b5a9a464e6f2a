@NullMarked
package dev.slurmlab.formats.history;

import org.jspecify.annotations.NullMarked;
