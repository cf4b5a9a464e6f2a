package dev.slurmlab.formats.internal.accounts;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Words that sacctmgr lets one shorten. The capitals that begin a word are its shortest form. */
final class Keywords<T> {
    private final List<String> words = new ArrayList<>();
    private final Map<String, T> byForm = new HashMap<>();

    /** Adds spellings, separated by blanks. Earlier words win where a prefix fits several. */
    Keywords<T> add(T meaning, String spellings) {
        for (String spelling : Splitter.on(' ').split(spellings)) {
            int capitals =
                    (int) spelling.chars().takeWhile(Character::isUpperCase).count();
            String word = Spelling.fold(spelling);
            words.add(word);
            byForm.put(word, meaning);
            for (int length = capitals; length < word.length(); length++) {
                byForm.putIfAbsent(word.substring(0, length), meaning);
            }
        }
        return this;
    }

    Optional<T> find(String written) {
        return Optional.ofNullable(byForm.get(Spelling.fold(written)));
    }

    T require(String written, String what) {
        return find(written).orElseThrow(() -> unknown(written, what, this));
    }

    static InputException unknown(String written, String what, Keywords<?>... tried) {
        List<String> known = new ArrayList<>();
        for (Keywords<?> keywords : tried) {
            known.addAll(keywords.words);
        }
        return new InputException("'" + Excerpts.brief(written) + "' is not " + what, Spelling.advice(written, known));
    }
}
