@NullMarked
package dev.slurmlab.formats.internal.text;

import org.jspecify.annotations.NullMarked;
