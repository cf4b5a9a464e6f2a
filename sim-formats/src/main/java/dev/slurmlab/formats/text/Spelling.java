package dev.slurmlab.formats.text;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds what a misspelt word was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** The closest candidate, if it is only a few slips away. Letter case does not count. */
    public static Optional<String> nearest(String word, Collection<String> candidates) {
        String typed = fold(word);
        String best = null;
        int least = Math.min(3, Math.max(1, typed.length() / 4)) + 1;
        for (String candidate : candidates) {
            if (Math.abs(candidate.length() - typed.length()) < least) {
                int distance = distance(typed, fold(candidate));
                if (distance < least) {
                    least = distance;
                    best = candidate;
                }
            }
        }
        return Optional.ofNullable(best);
    }

    /** A remedy: the closest candidate, or else the first few. */
    public static String advice(String word, Collection<String> candidates) {
        String some = candidates.stream().limit(20).collect(Collectors.joining(", "));
        return nearest(word, candidates)
                .map(match -> "did you mean " + match + "?")
                .orElse(
                        some.isEmpty()
                                ? "none is defined"
                                : "use one of: " + some + (candidates.size() > 20 ? ", ..." : ""));
    }

    public static String fold(String word) {
        return word.toLowerCase(Locale.ROOT);
    }

    /** Insertions, deletions, replacements and swaps of neighbours. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
