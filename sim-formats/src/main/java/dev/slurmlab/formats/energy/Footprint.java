package dev.slurmlab.formats.energy;

/** Energy, with the site's overhead, and the CO2 and money that go with it. What the site does not state is 0. */
public record Footprint(double joules, double grams, double money) {
    public static final double JOULES_PER_KWH = 3_600_000;
    public static final Footprint NONE = new Footprint(0, 0, 0);

    public Footprint plus(Footprint other) {
        return new Footprint(joules + other.joules, grams + other.grams, money + other.money);
    }

    public Footprint minus(Footprint other) {
        return new Footprint(joules - other.joules, grams - other.grams, money - other.money);
    }
}
