package dev.slurmlab.api.plugin;

/**
 * One term of a priority, worth {@code weight * factor}.
 *
 * @param name {@code age}, {@code assoc}, {@code fairshare}, {@code jobsize}, {@code partition}, {@code qos}, {@code
 *     site}, {@code nice} (with weight -1), {@code tres/NAME}, or a plugin's own
 */
public record PriorityTerm(String name, double weight, double factor) {
    public double value() {
        return weight * factor;
    }
}
