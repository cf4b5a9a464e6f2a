@NullMarked
package dev.slurmlab.formats.internal.forms;

import org.jspecify.annotations.NullMarked;
