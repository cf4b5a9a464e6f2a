/** The engine's own plugins. They are public only because ServiceLoader needs that. */
@NullMarked
package dev.slurmlab.engine.internal;

import org.jspecify.annotations.NullMarked;
