package dev.slurmlab.analysis.sweep;

/**
 * One replica of one variant, both counted from 0.
 *
 * @param name of its files: a digest of all that decides the result, so that equal runs are done once
 */
record RunId(int variant, int replica, String name) {}
