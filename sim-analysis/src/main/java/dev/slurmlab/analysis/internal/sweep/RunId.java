package dev.slurmlab.analysis.internal.sweep;

/**
 * One replica of one variant, both counted from 0.
 *
 * @param stamp a digest of all else that decides the result; empty if the results have none
 */
record RunId(int variant, int replica, String stamp) {}
