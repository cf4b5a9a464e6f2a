package dev.slurmlab.api.result;

import dev.slurmlab.api.TimeSpan;

/**
 * A time during which a node took no new jobs.
 *
 * @param state {@code DOWN} or {@code DRAIN}
 */
public record NodeOutage(String node, TimeSpan span, String state, String reason) {}
