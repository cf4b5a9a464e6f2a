@NullMarked
package dev.slurmlab.formats.text;

import org.jspecify.annotations.NullMarked;
