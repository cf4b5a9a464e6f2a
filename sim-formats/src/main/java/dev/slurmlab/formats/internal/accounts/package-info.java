@NullMarked
package dev.slurmlab.formats.internal.accounts;

import org.jspecify.annotations.NullMarked;
