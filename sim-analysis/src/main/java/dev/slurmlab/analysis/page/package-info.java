@NullMarked
package dev.slurmlab.analysis.page;

import org.jspecify.annotations.NullMarked;
