/** Nodes, partitions and power, and the questions put to the selector. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.engine.internal.nodes;
