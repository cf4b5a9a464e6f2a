@NullMarked
package dev.slurmlab.formats.internal.swf;

import org.jspecify.annotations.NullMarked;
