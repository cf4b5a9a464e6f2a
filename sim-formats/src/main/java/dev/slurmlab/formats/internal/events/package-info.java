@NullMarked
package dev.slurmlab.formats.internal.events;

import org.jspecify.annotations.NullMarked;
