/** What plugins and client commands may see. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.views;
