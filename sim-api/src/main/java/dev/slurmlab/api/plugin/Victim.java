package dev.slurmlab.api.plugin;

/** A running job that a placement may suppose gone. With {@link PreemptMode#SUSPEND} only its CPUs are given up. */
public record Victim(Job job, PreemptMode mode) {}
