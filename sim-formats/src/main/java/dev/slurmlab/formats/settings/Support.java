package dev.slurmlab.formats.settings;

/** How far the simulator follows a setting. */
public enum Support {
    MODELLED("modelled"),
    APPROXIMATED("approximated"),
    NOT_MODELLED("not modelled"),
    NO_EFFECT("no effect on scheduling"),
    UNKNOWN("unknown");

    private final String label;

    Support(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
