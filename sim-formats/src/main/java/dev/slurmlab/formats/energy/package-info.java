/** What a site's nodes draw and cost, from the keys of sim.conf. */
@NullMarked
package dev.slurmlab.formats.energy;

import org.jspecify.annotations.NullMarked;
