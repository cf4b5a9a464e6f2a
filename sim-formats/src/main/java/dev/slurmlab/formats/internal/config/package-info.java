@NullMarked
package dev.slurmlab.formats.internal.config;

import org.jspecify.annotations.NullMarked;
