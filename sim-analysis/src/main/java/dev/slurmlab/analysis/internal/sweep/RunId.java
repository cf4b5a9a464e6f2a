package dev.slurmlab.analysis.internal.sweep;

/** One replica of one variant, both counted from 0. */
record RunId(int variant, int replica) {}
