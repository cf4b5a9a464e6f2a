/** What a site's configuration, accounts and history mean together. */
@NullMarked
package dev.slurmlab.formats.replay;

import org.jspecify.annotations.NullMarked;
