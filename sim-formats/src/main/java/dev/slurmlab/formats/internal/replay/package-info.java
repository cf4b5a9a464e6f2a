/** What a site's configuration, accounts and history mean together. */
@NullMarked
package dev.slurmlab.formats.internal.replay;

import org.jspecify.annotations.NullMarked;
