package dev.slurmlab.inspect.printing;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;

/** The comma-separated lists of Slurm's commands and settings. */
public final class Commas {
    private static final Splitter ITEMS = Splitter.on(',')
            .trimResults(CharMatcher.forPredicate(Character::isWhitespace))
            .omitEmptyStrings();

    private Commas() {}

    public static List<String> items(String list) {
        return ITEMS.splitToList(list);
    }
}
