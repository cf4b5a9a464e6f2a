@NullMarked
package dev.slurmlab.analysis.internal.page;

import org.jspecify.annotations.NullMarked;
