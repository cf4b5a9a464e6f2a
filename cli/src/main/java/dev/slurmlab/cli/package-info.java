@NullMarked
package dev.slurmlab.cli;

import org.jspecify.annotations.NullMarked;
