package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.site.Association;

/**
 * One row of sshare.
 *
 * @param committedMinutes TRESRunMins
 */
public record ShareView(Association association, Share share, Tres committedMinutes) {}
