@NullMarked
package dev.slurmlab.formats.internal.settings;

import org.jspecify.annotations.NullMarked;
