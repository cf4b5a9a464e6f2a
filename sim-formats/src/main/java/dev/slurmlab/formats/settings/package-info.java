@NullMarked
package dev.slurmlab.formats.settings;

import org.jspecify.annotations.NullMarked;
