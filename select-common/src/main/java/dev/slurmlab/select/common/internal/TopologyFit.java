package dev.slurmlab.select.common.internal;

/** A topology's own way of choosing among the offers. */
public interface TopologyFit {
    /** Whether it places this demand, given the offers just gathered. If not, the ways that know no topology do. */
    boolean guides(OfferRule rule);

    /** Whether it comes before LLN, {@code --spread-job}, {@code --contiguous} and their kin, and makes its own retries. */
    default boolean overridesOthers() {
        return false;
    }

    /** Adds nodes to a choice that has begun, and tells whether they are enough. */
    boolean fill(OfferRule rule);

    /** For a flat topology. */
    TopologyFit NONE = new TopologyFit() {
        @Override
        public boolean guides(OfferRule rule) {
            return false;
        }

        @Override
        public boolean fill(OfferRule rule) {
            return false;
        }
    };
}
