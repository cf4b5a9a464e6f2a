/** A site's configuration: its settings, machine and accounts. Everything here is immutable. */
@NullMarked
package dev.slurmlab.api.site;

import org.jspecify.annotations.NullMarked;
