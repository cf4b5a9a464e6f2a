package dev.slurmlab.api.result;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;

/**
 * One occurrence of an advance reservation.
 *
 * @param options its Users, Accounts, Flags and Licenses, in scontrol's spelling
 */
public record Reservation(String name, TimeSpan span, String nodeList, Settings options) {}
