package dev.slurmlab.analysis.fit;

import com.google.common.primitives.ImmutableDoubleArray;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** Linear models of a few terms, by weighted least squares done again and again. */
final class Regression {
    private static final int ROUNDS = 8;

    /** Huber's bound, in median residuals. */
    private static final double OUTLIER = 2;

    /** The terms' weights, and from 0 to 1 how much they explain. */
    record Model(ImmutableDoubleArray weights, double explained) {}

    private Regression() {}

    /** Explains values, giving little say to the few that someone set by hand. The first term must be constant. */
    static Model robust(double[][] terms, double[] values) {
        double[] say = new double[values.length];
        Arrays.fill(say, 1);
        double[] weights = {};
        double[] misses = {};
        for (int round = 0; round < ROUNDS; round++) {
            double[] found = solve(terms, values, say, 1e-6);
            misses = IntStream.range(0, values.length)
                    .mapToDouble(i -> Math.abs(values[i] - dot(terms[i], found)))
                    .toArray();
            double bound = OUTLIER * new Median().evaluate(misses) + 1;
            for (int i = 0; i < say.length; i++) {
                say[i] = Math.min(1, bound / Math.max(misses[i], 1e-9));
            }
            weights = found;
        }
        double middle = new Median().evaluate(values);
        double spread =
                Arrays.stream(values).map(value -> Math.abs(value - middle)).sum();
        return new Model(
                ImmutableDoubleArray.copyOf(weights),
                spread == 0 ? 0 : Math.max(0, 1 - Arrays.stream(misses).sum() / spread));
    }

    /** Logistic regression: the weights under which each row, a winner's terms less a loser's, is likeliest to be positive. */
    static Model ranking(double[][] leads) {
        double[] weights = new double[leads[0].length];
        double[] say = new double[leads.length];
        double[] targets = new double[leads.length];
        for (int round = 0; round < 2 * ROUNDS; round++) {
            for (int i = 0; i < leads.length; i++) {
                double lead = dot(leads[i], weights);
                double chance = 1 / (1 + Math.exp(-lead));
                say[i] = Math.max(1e-6, chance * (1 - chance));
                targets[i] = lead + (1 - chance) / say[i];
            }
            weights = solve(leads, targets, say, 0.01);
        }
        double loss = 0;
        for (double[] lead : leads) {
            loss += Math.log1p(Math.exp(-dot(lead, weights)));
        }
        return new Model(ImmutableDoubleArray.copyOf(weights), Math.max(0, 1 - loss / leads.length / Math.log(2)));
    }

    /** The ridge keeps the weight of a term that never varies at zero. */
    private static double[] solve(double[][] terms, double[] values, double[] say, double ridge) {
        int count = terms[0].length;
        double[][] normal = new double[count][count];
        double[] right = new double[count];
        for (int i = 0; i < terms.length; i++) {
            for (int row = 0; row < count; row++) {
                double scaled = say[i] * terms[i][row];
                right[row] += scaled * values[i];
                for (int column = 0; scaled != 0 && column < count; column++) {
                    normal[row][column] += scaled * terms[i][column];
                }
            }
        }
        for (int row = 0; row < count; row++) {
            normal[row][row] += ridge;
        }
        return new SingularValueDecomposition(new Array2DRowRealMatrix(normal, false))
                .getSolver()
                .solve(new ArrayRealVector(right, false))
                .toArray();
    }

    static double dot(double[] one, double[] other) {
        double sum = 0;
        for (int i = 0; i < one.length; i++) {
            sum += one[i] * other[i];
        }
        return sum;
    }
}
