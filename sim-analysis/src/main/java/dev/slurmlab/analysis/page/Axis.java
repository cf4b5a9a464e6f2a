package dev.slurmlab.analysis.page;

import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.formats.output.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** What the numbers along one side of a chart mean, and so how they are scaled and labelled. */
public record Axis(Kind kind, String name, ZoneId zone, List<String> categories) {
    private static final MathContext DIGITS = new MathContext(4);

    enum Kind {
        NUMBER,
        SHARE,
        DURATION,
        TIME,
        CATEGORY
    }

    public static Axis number(String name) {
        return new Axis(Kind.NUMBER, name, ZoneOffset.UTC, List.of());
    }

    /** Shares of 1, shown as percentages. */
    public static Axis share(String name) {
        return new Axis(Kind.SHARE, name, ZoneOffset.UTC, List.of());
    }

    /** Seconds, shown in the unit that suits the largest. */
    public static Axis duration(String name) {
        return new Axis(Kind.DURATION, name, ZoneOffset.UTC, List.of());
    }

    /** Values of a metric, in its own unit. */
    public static Axis of(Metric metric, String name) {
        return switch (metric.unit()) {
            case SECONDS, RESOURCE_SECONDS -> duration(name);
            case SHARE -> share(name);
            case NUMBER, COUNT -> number(name);
        };
    }

    /** Epoch seconds, shown in {@code zone} wherever the page is read. */
    public static Axis time(ZoneId zone) {
        return new Axis(Kind.TIME, "", zone, List.of());
    }

    /** Positions 0, 1, 2 and so on, with their names. */
    static Axis categories(List<String> names) {
        return new Axis(Kind.CATEGORY, "", ZoneOffset.UTC, List.copyOf(names));
    }

    boolean isCategories() {
        return kind == Kind.CATEGORY;
    }

    /** Fixes the unit, given the largest magnitude on the axis. */
    Scale scale(double largest) {
        if (kind != Kind.DURATION) {
            return kind == Kind.SHARE ? new Scale(0.01, "%") : new Scale(1, "");
        } else if (largest >= 4 * 86_400) {
            return new Scale(86_400, "days");
        } else if (largest >= 3 * 3600) {
            return new Scale(3600, "hours");
        }
        return largest >= 180 ? new Scale(60, "minutes") : new Scale(1, "seconds");
    }

    /** An axis in a fixed unit. */
    final class Scale {
        private final double divisor;
        private final String unit;

        private Scale(double divisor, String unit) {
            this.divisor = divisor;
            this.unit = unit;
        }

        /** The number that ECharts gets, rounded to keep the page small. */
        double position(double value) {
            if (!Double.isFinite(value)) {
                return Double.NaN;
            } else if (kind == Kind.TIME) {
                long time = (long) value;
                return 1000.0
                        * (time
                                + zone.getRules()
                                        .getOffset(Instant.ofEpochSecond(time))
                                        .getTotalSeconds());
            }
            double scaled = value / divisor;
            return Math.abs(scaled) >= 1000
                    ? Math.rint(scaled)
                    : BigDecimal.valueOf(scaled).round(DIGITS).doubleValue();
        }

        Json option(boolean horizontal) {
            Json label = Json.object().put("hideOverlap", true);
            Json axis = Json.object().put("axisLabel", label);
            if (kind == Kind.CATEGORY) {
                label.put("width", 130).put("overflow", "truncate").put("showMinLabel", !horizontal);
                return axis.put("type", "category")
                        .put("data", categories)
                        .put("inverse", !horizontal)
                        .put("axisTick", Json.object().put("show", false));
            }
            if (kind == Kind.TIME) {
                label.put("formatter", Json.object().put("day", "{MMM} {d}"));
            }
            return axis.put("type", kind == Kind.TIME ? "time" : "value")
                    .put("name", unit.isEmpty() ? name : name + " (" + unit + ")")
                    .put("nameLocation", horizontal ? "middle" : "end")
                    .put("nameGap", horizontal ? 26 : 14)
                    .put("nameTextStyle", Json.object().put("align", horizontal ? "center" : "left"));
        }
    }
}
