/** Turns changes to a site into what its administrator applies. */
@NullMarked
package dev.slurmlab.formats.patch;

import org.jspecify.annotations.NullMarked;
