/** From paired runs to a verdict: what changed beyond noise, for whom, and what to choose. */
@org.jspecify.annotations.NullMarked
package dev.slurmlab.analysis.internal.study;
