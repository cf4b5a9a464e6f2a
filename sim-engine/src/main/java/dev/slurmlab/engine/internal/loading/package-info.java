/** Code from outside: jars, class loaders, guards and listeners. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.loading;
