@NullMarked
package dev.slurmlab.formats.internal.history;

import org.jspecify.annotations.NullMarked;
