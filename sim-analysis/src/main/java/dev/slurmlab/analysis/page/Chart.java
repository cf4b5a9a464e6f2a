package dev.slurmlab.analysis.page;

import dev.slurmlab.formats.output.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A chart, described for ECharts to draw. Series differ in dashes, symbols or patterns as well as in colour, so that they
 * can be told apart in print and by colour-blind readers. A value that is NaN is left out.
 */
public final class Chart {
    /** Okabe and Ito's palette. */
    private static final List<String> COLOURS =
            List.of("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555");

    private static final List<Object> DASHES = List.of("solid", "dashed", "dotted", List.of(10, 3, 2, 3));
    private static final List<String> SYMBOLS = List.of("circle", "triangle", "rect", "diamond");

    /** Gives a series its data, once the units of the axes are known. */
    private interface Series {
        Json option(Axis.Scale x, Axis.Scale y);
    }

    private final String title;
    private final Axis x;
    private final Axis y;
    private final List<Series> series = new ArrayList<>();
    private final List<Series> margins = new ArrayList<>();
    private final List<Json> sliders = new ArrayList<>();
    private final Json option = Json.object();
    private String tooltip = "axis";
    private int height = 280;
    private int rows;
    private boolean weekly;
    private double largestX;
    private double largestY;

    private Chart(String title, Axis x, Axis y) {
        this.title = title;
        this.x = x;
        this.y = y;
    }

    /** A chart for {@link #line}, {@link #points} and {@link #spans}. */
    public static Chart of(String title, Axis x, Axis y) {
        return new Chart(title, x, y);
    }

    /** A chart of named rows, for {@link #bars} and {@link #intervals}. */
    public static Chart ofRows(String title, List<String> names, Axis values) {
        Chart chart = new Chart(title, values, Axis.categories(names));
        chart.rows = names.size();
        return chart;
    }

    /** A grid of shares from 0 to 1, by row and then column, in shades of one colour. */
    public static Chart heatmap(String title, List<String> columns, List<String> rows, double[][] shares) {
        Chart chart = new Chart(title, Axis.categories(columns), Axis.categories(rows));
        List<Object> cells = new ArrayList<>();
        for (int row = 0; row < shares.length; row++) {
            for (int column = 0; column < shares[row].length; column++) {
                cells.add(List.of(column, row, Math.round(100 * shares[row][column])));
            }
        }
        chart.series.add((x, y) -> base("heatmap", "% in use").put("data", cells));
        chart.option.put(
                "visualMap",
                Json.object()
                        .put("min", 0)
                        .put("max", 100)
                        .put("text", List.of("100%", "0%"))
                        .put("orient", "horizontal")
                        .put("right", 16)
                        .put("top", 0)
                        .put("itemHeight", 120)
                        .put("itemWidth", 12)
                        .put("inRange", Json.object().put("color", List.of("#f7fbff", "#6baed6", "#08306b"))));
        chart.tooltip = "item";
        return chart.height(Math.min(520, 80 + 20 * rows.size()));
    }

    public static <T> double[] values(Collection<T> items, ToDoubleFunction<T> value) {
        return items.stream().mapToDouble(value).toArray();
    }

    public Chart line(String name, double[] xs, double[] ys) {
        return addPairs(line(name).put("showSymbol", xs.length == 1), xs, ys);
    }

    /** Points with a line through them, for a series that has gaps. */
    public Chart joined(String name, double[] xs, double[] ys) {
        return addPairs(line(name).put("connectNulls", true), xs, ys);
    }

    private Json line(String name) {
        Json style = Json.object().put("width", 1.6).put("type", DASHES.get(series.size() % DASHES.size()));
        return base("line", name).put("symbol", symbol()).put("lineStyle", style);
    }

    public Chart points(String name, double[] xs, double[] ys) {
        tooltip = "item";
        Json points = base("scatter", name).put("symbol", symbol()).put("symbolSize", xs.length > 1000 ? 3 : 6);
        return addPairs(points.put("large", true), xs, ys);
    }

    /** A horizontal stroke for each label, from {@code starts} to {@code ends} at the height {@code ys}. The first is on top. */
    public Chart spans(String name, List<String> labels, double[] starts, double[] ends, double[] ys) {
        tooltip = "item";
        makeRoom(starts, ys);
        makeRoom(ends, ys);
        Json style = Json.object()
                .put("width", Math.max(1, Math.min(8, 300 / Math.max(1, ys.length))))
                .put("opacity", 1);
        int layer = series.isEmpty() ? 3 : 2;
        series.add((x, y) -> {
            List<Json> strokes = new ArrayList<>();
            for (int i = 0; i < ys.length; i++) {
                List<?> stroke = List.of(List.of(x.position(starts[i]), ys[i]), List.of(x.position(ends[i]), ys[i]));
                strokes.add(Json.object().put("name", labels.get(i)).put("coords", stroke));
            }
            return strokes(name, strokes, style)
                    .put("z", layer)
                    .put("tooltip", Json.object().put("formatter", "{b}"));
        });
        return this;
    }

    /** Dots that say nothing when pointed at, and are not in the legend. */
    public Chart marks(double[] xs, double[] ys) {
        margins.add((x, y) -> Json.object()
                .put("type", "scatter")
                .put("symbolSize", 2)
                .put("silent", true)
                .put("progressive", 0)
                .put("color", COLOURS.get(0))
                .put(
                        "data",
                        IntStream.range(0, xs.length)
                                .mapToObj(i -> List.of(x.position(xs[i]), ys[i]))
                                .toList()));
        return this;
    }

    /** Keeps the ticks of a time axis a week apart. */
    public Chart weekly() {
        weekly = true;
        return this;
    }

    /** One bar in each row. */
    public Chart bars(String name, double[] values) {
        measure(values, new double[0]);
        Json pattern = Json.object()
                .put("color", "rgba(255,255,255,0.55)")
                .put("dashArrayX", List.of(1, 0))
                .put("dashArrayY", List.of(1, 4))
                .put("rotation", series.size() * Math.PI / 4);
        Json style = series.isEmpty() ? Json.object() : Json.object().put("decal", pattern);
        series.add((x, y) -> base("bar", name)
                .put("barGap", "8%")
                .put("itemStyle", style)
                .put("data", Arrays.stream(values).mapToObj(x::position).toList()));
        return height(90 + rows * (10 + 9 * series.size()));
    }

    /** One estimate in each row, with a stroke through its confidence interval. */
    public Chart intervals(String name, double[] lows, double[] estimates, double[] highs) {
        makeRoom(lows, new double[] {0});
        makeRoom(highs, new double[] {0});
        String colour = COLOURS.get(series.size() / 2 % COLOURS.size());
        series.add((x, y) -> {
            List<Json> strokes = new ArrayList<>();
            for (int row = 0; row < rows; row++) {
                if (Double.isFinite(lows[row]) && Double.isFinite(highs[row])) {
                    List<?> ends = List.of(List.of(x.position(lows[row]), row), List.of(x.position(highs[row]), row));
                    strokes.add(Json.object().put("coords", ends));
                }
            }
            return strokes(
                            name,
                            strokes,
                            Json.object().put("width", 2).put("opacity", 1).put("color", colour))
                    .put("color", colour);
        });
        Json marks = base("scatter", name).put("symbolSize", 10).put("color", colour);
        return addPairs(
                        marks,
                        estimates,
                        IntStream.range(0, rows).asDoubleStream().toArray())
                .height(100 + 30 * rows);
    }

    /** Adds a slider with which the reader narrows the horizontal axis. */
    public Chart zoomable() {
        sliders.add(slider().put("xAxisIndex", 0).put("height", 10).put("bottom", 6));
        return this;
    }

    /** Adds a slider for each axis. */
    public Chart zoomableBothWays() {
        zoomable().sliders.add(slider().put("yAxisIndex", 0).put("width", 10).put("right", 8));
        return this;
    }

    public Chart height(int pixels) {
        height = pixels;
        return this;
    }

    String title() {
        return title;
    }

    int height() {
        return height;
    }

    Json option() {
        Axis.Scale across = x.scale(largestX);
        Axis.Scale up = y.scale(largestY);
        // Drawn as rich text, a tooltip never turns a user's name into markup.
        return option.put(
                        "tooltip",
                        Json.object()
                                .put("trigger", tooltip)
                                .put("renderMode", "richText")
                                .put("confine", true))
                .put("color", COLOURS)
                .put("useUTC", true)
                .put("animation", false)
                .put("legend", legend())
                .put("dataZoom", sliders)
                .put("grid", grid())
                .put(
                        "xAxis",
                        weekly
                                ? across.option(true)
                                        .put("minInterval", Duration.ofDays(7).toMillis())
                                : across.option(true))
                .put("yAxis", up.option(false))
                .put(
                        "series",
                        Stream.concat(series.stream(), margins.stream())
                                .map(one -> one.option(across, up))
                                .toList());
    }

    private Json legend() {
        return Json.object()
                .put("show", series.size() > 1)
                .put("type", "scroll")
                .put("right", 16)
                .put("top", 0)
                .put("width", "70%")
                .put("itemHeight", 10);
    }

    private Json grid() {
        return Json.object()
                .put("containLabel", true)
                .put("left", 8)
                .put("right", sliders.size() > 1 ? 36 : 24)
                .put("top", y.isCategories() ? 30 : 36)
                .put("bottom", x.isCategories() ? 8 : 40);
    }

    private Chart addPairs(Json base, double[] xs, double[] ys) {
        measure(xs, ys);
        series.add((x, y) -> base.put(
                "data",
                IntStream.range(0, xs.length)
                        .mapToObj(i -> List.of(x.position(xs[i]), y.position(ys[i])))
                        .toList()));
        return this;
    }

    // ECharts does not fit its axes to strokes, so unseen points mark their extremes.
    private void makeRoom(double[] xs, double[] ys) {
        measure(xs, ys);
        DoubleSummaryStatistics across =
                Arrays.stream(xs).filter(Double::isFinite).summaryStatistics();
        double top = largest(ys);
        margins.add((x, y) -> Json.object()
                .put("type", "scatter")
                .put("symbolSize", 0)
                .put("silent", true)
                .put(
                        "data",
                        List.of(List.of(x.position(across.getMin()), top), List.of(x.position(across.getMax()), top))));
    }

    private static Json slider() {
        return Json.object()
                .put("type", "slider")
                .put("filterMode", "none")
                .put("showDataShadow", false)
                .put("showDetail", false)
                .put("brushSelect", false);
    }

    private void measure(double[] xs, double[] ys) {
        largestX = Math.max(largestX, largest(xs));
        largestY = Math.max(largestY, largest(ys));
    }

    private String symbol() {
        return SYMBOLS.get(series.size() % SYMBOLS.size());
    }

    private static double largest(double[] values) {
        return Arrays.stream(values)
                .filter(Double::isFinite)
                .map(Math::abs)
                .max()
                .orElse(0);
    }

    private static Json strokes(String name, List<Json> strokes, Json style) {
        return base("lines", name)
                .put("coordinateSystem", "cartesian2d")
                .put("lineStyle", style)
                .put("data", strokes);
    }

    // Drawing in one go, rather than progressively, means that a page is complete when it is printed.
    private static Json base(String type, String name) {
        return Json.object().put("type", type).put("name", name).put("progressive", 0);
    }
}
