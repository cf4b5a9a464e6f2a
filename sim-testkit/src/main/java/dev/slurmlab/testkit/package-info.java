/**
 * Tools for testing plugins.
 *
 * <p>Inherit the {@link dev.slurmlab.testkit.PluginContract} of your plugin's type, write examples as a {@link
 * dev.slurmlab.testkit.Scenario}, generate cases with {@link dev.slurmlab.testkit.Scenarios}, and ask {@link
 * dev.slurmlab.testkit.Fairness} whether a policy is fair.
 */
@NullMarked
package dev.slurmlab.testkit;

import org.jspecify.annotations.NullMarked;
