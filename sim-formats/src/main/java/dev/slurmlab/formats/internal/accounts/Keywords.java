package dev.slurmlab.formats.internal.accounts;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.internal.settings.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Words that sacctmgr lets one shorten. The capitals that begin a word are its shortest form. */
final class Keywords<T> {
    private final List<Word<T>> words = new ArrayList<>();

    private record Word<T>(String folded, int shortest, T meaning) {}

    /** Adds spellings, separated by blanks. Earlier words win where a prefix fits several. */
    Keywords<T> add(T meaning, String spellings) {
        for (String spelling : Splitter.on(' ').split(spellings)) {
            int capitals =
                    (int) spelling.chars().takeWhile(Character::isUpperCase).count();
            words.add(new Word<>(Spelling.fold(spelling), capitals, meaning));
        }
        return this;
    }

    Optional<T> find(String written) {
        String word = Spelling.fold(written);
        Word<T> shortened = null;
        for (Word<T> candidate : words) {
            if (candidate.folded().equals(word)) {
                return Optional.of(candidate.meaning());
            }
            if (shortened == null
                    && word.length() >= candidate.shortest()
                    && candidate.folded().startsWith(word)) {
                shortened = candidate;
            }
        }
        return shortened == null ? Optional.empty() : Optional.of(shortened.meaning());
    }

    T require(String written, String what) {
        return find(written).orElseThrow(() -> unknown(written, what, this));
    }

    static InputException unknown(String written, String what, Keywords<?>... tried) {
        List<String> known = new ArrayList<>();
        for (Keywords<?> keywords : tried) {
            keywords.words.forEach(word -> known.add(word.folded()));
        }
        return new InputException("'" + Spelling.brief(written) + "' is not " + what, Spelling.advice(written, known));
    }
}
