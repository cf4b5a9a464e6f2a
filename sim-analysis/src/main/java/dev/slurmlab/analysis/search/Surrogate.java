package dev.slurmlab.analysis.search;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.util.FastMath;
import org.apache.commons.math3.util.MathArrays;

/** A Gaussian process for each figure, over the points that were tried. It pools the evidence of near points, and guesses at others. */
final class Surrogate {
    private static final List<Double> REACHES = List.of(0.35, 0.7, 1.4);

    /** Its cost grows with the cube of the points, so a long search keeps the best and the latest. */
    private static final int MOST_POINTS = 240;

    /** What a point that cannot be used counts as: far worse in every figure. */
    private static final double UNUSABLE = 0.5;

    private final Findings findings;
    private final List<Point> points;
    private final double[] reaches;
    private final double[][] coefficients;
    private final double[] spreads;
    private double[][] inverse = {};

    Surrogate(Findings findings, double[] weights) {
        this.findings = findings;
        List<Point> all = List.copyOf(findings.all().keySet());
        points = all.size() <= MOST_POINTS
                ? all
                : Stream.concat(
                                all.stream()
                                        .sorted(Comparator.comparingDouble(point -> findings.score(point, weights)))
                                        .limit(MOST_POINTS / 2),
                                Lists.reverse(all).stream())
                        .distinct()
                        .limit(MOST_POINTS)
                        .toList();
        int figures = findings.aim.figures().size();
        reaches = new double[figures];
        coefficients = new double[figures][];
        spreads = new double[figures];
        double[][] distances = points.stream().map(this::distances).toArray(double[][]::new);
        for (int figure = 0; figure < figures; figure++) {
            fit(figure, distances);
        }
    }

    /** Takes the reach under which the figures are likeliest. */
    private void fit(int figure, double[][] distances) {
        Aim aim = findings.aim;
        int sign = figure < aim.goals().size()
                ? aim.goals().get(figure).sign()
                : aim.keeps().get(figure - aim.goals().size()).sign();
        RealVector values = new ArrayRealVector(
                points.stream()
                        .map(findings::of)
                        .mapToDouble(tried ->
                                tried.usable() ? squashed(tried.figures().get(figure)) : sign * UNUSABLE)
                        .toArray(),
                false);
        spreads[figure] = Math.max(findings.noise(figure), values.getNorm() / Math.sqrt(points.size()));
        double best = Double.NEGATIVE_INFINITY;
        for (double reach : REACHES) {
            double[][] kernel =
                    Arrays.stream(distances).map(row -> likeness(row, reach)).toArray(double[][]::new);
            for (int i = 0; i < kernel.length; i++) {
                kernel[i][i] += 0.01
                        + Math.pow(findings.noise(figure) / spreads[figure], 2)
                                / findings.of(points.get(i)).replicas();
            }
            CholeskyDecomposition factors = new CholeskyDecomposition(new Array2DRowRealMatrix(kernel, false));
            RealVector solved = factors.getSolver().solve(values);
            double likelihood = -values.dotProduct(solved) / Math.pow(spreads[figure], 2) / 2;
            RealMatrix triangle = factors.getLT();
            for (int i = 0; i < kernel.length; i++) {
                likelihood -= Math.log(triangle.getEntry(i, i));
            }
            if (likelihood > best) {
                best = likelihood;
                reaches[figure] = reach;
                coefficients[figure] = solved.toArray();
                inverse = figure == 0 ? factors.getSolver().getInverse().getData() : inverse;
            }
        }
    }

    /** The figures that a point is expected to have. */
    double[] expected(Point point) {
        double[] distances = distances(point);
        return IntStream.range(0, reaches.length)
                .mapToDouble(figure -> FastMath.sinh(3
                                * MathArrays.linearCombination(
                                        likeness(distances, reaches[figure]), coefficients[figure]))
                        / 3)
                .toArray();
    }

    /** How far the first goal may be from what is expected. */
    double doubt(Point point) {
        double[] near = likeness(distances(point), reaches[0]);
        double explained = 0;
        for (int i = 0; i < near.length; i++) {
            for (int j = 0; j < near.length; j++) {
                explained += near[i] * inverse[i][j] * near[j];
            }
        }
        return spreads[0] * Math.sqrt(Math.max(0, 1 - explained));
    }

    /** A few ruinous points would otherwise decide the whole surface. */
    private static double squashed(double value) {
        return FastMath.asinh(3 * value) / 3;
    }

    private double[] distances(Point point) {
        double[] distances = new double[points.size()];
        for (int i = 0; i < distances.length; i++) {
            for (int knob = 0; knob < findings.knobs.size(); knob++) {
                distances[i] += findings.knobs
                        .get(knob)
                        .distance(point.of(knob), points.get(i).of(knob));
            }
        }
        return distances;
    }

    private static double[] likeness(double[] distances, double reach) {
        return Arrays.stream(distances)
                .map(distance -> StrictMath.exp(-distance / reach / 2))
                .toArray();
    }
}
