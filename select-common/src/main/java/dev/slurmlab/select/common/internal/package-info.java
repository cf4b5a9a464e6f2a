/** What select/linear and the cons selectors share: the ledger of resources, best fit, the switch tree and will-run. */
@NullMarked
package dev.slurmlab.select.common.internal;

import org.jspecify.annotations.NullMarked;
