/** What an entry is held to: its partition, limits, reservation and nodes. An entry points straight at these. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.terms;
