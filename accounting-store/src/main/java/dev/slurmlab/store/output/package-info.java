/** Writing files and folders safely, for every command. */
@NullMarked
package dev.slurmlab.store.output;

import org.jspecify.annotations.NullMarked;
