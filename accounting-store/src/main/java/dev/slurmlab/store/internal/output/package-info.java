/** Writing files and folders safely, for every command. */
@NullMarked
package dev.slurmlab.store.internal.output;

import org.jspecify.annotations.NullMarked;
