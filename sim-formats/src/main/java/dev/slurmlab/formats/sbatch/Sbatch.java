package dev.slurmlab.formats.sbatch;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.JobRequest.Flag;
import dev.slurmlab.formats.internal.rows.Memo;
import dev.slurmlab.formats.text.Excerpts;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the command line of sbatch, srun or salloc. One instance serves one thread. */
public final class Sbatch {
    /** The script that the UB simulator's events name, which says nothing about the job. */
    public static final String PLACEHOLDER_SCRIPT = "pseudo.job";

    /** Our word for a component that takes nothing from the one before. */
    static final String FRESH = "-sim-fresh";

    /** Our word for a component of srun's kind in a job of sbatch's. */
    public static final String INTERACTIVE = "-sim-interactive";

    /** Our word for a job in which a size had a fraction. */
    static final String FRACTION = "-sim-fractional-size";

    private static final int MOST_COMPONENTS = 128;
    private static final Set<Flag> INHERITED_FLAGS = EnumSet.of(
            Flag.HOLD,
            Flag.REQUEUE,
            Flag.NO_REQUEUE,
            Flag.NO_KILL,
            Flag.KILL_ON_INVALID_DEP,
            Flag.KEEP_ON_INVALID_DEP,
            Flag.INTERACTIVE);

    /** Takes words that are not sbatch's. */
    @FunctionalInterface
    public interface Extras {
        Extras NONE = (word, rest) -> false;

        /** Returns whether {@code word} was taken, with any values from {@code rest}. */
        boolean take(String word, Iterator<String> rest);
    }

    private final Memo<String> names = Memo.strings();
    private final Consumer<String> notes;

    /** Makes a reader that tells {@code notes} of each option that is not modelled. */
    public Sbatch(Consumer<String> notes) {
        this.notes = notes;
    }

    /** Reads and checks the options of a job whose components may be separated by {@code :}. */
    public static List<JobRequest> parseComponents(String user, List<String> words, Warnings warnings) {
        List<JobRequest> components = new Sbatch(note -> warnings.warn(Location.NONE, note)).read(user, words, false);
        components.forEach(RequestCheck::check);
        return components;
    }

    /** Reads the words after sbatch, or after srun or salloc if {@code interactive}. */
    public List<JobRequest> read(String user, List<String> words, boolean interactive) {
        return read(user, words.iterator(), interactive, Extras.NONE);
    }

    public List<JobRequest> read(String user, Iterator<String> words, boolean interactive, Extras extras) {
        Component component = new Component(user, interactive, extras);
        boolean more = component.read(words);
        if (!more) {
            return List.of(component.build(true));
        }
        List<JobRequest> components = new ArrayList<>(List.of(component.build(true)));
        while (more) {
            if (components.size() == MOST_COMPONENTS) {
                throw new InputException("the job has more than the limit of 128 components", "split it");
            }
            JobRequest before = components.get(components.size() - 1);
            component = new Component(before.user(), interactive, extras);
            more = component.read(words);
            components.add(component.fresh ? component.build(false) : inherit(before, component.build(false)));
        }
        return components;
    }

    /** Fills in the options that sbatch carries from one component to the next. */
    static JobRequest inherit(JobRequest before, JobRequest next) {
        Set<Flag> flags = EnumSet.copyOf(INHERITED_FLAGS);
        flags.retainAll(before.flags());
        if (next.has(Flag.REQUEUE) || next.has(Flag.NO_REQUEUE)) {
            flags.removeAll(EnumSet.of(Flag.REQUEUE, Flag.NO_REQUEUE));
        }
        if (next.has(Flag.KILL_ON_INVALID_DEP) || next.has(Flag.KEEP_ON_INVALID_DEP)) {
            flags.removeAll(EnumSet.of(Flag.KILL_ON_INVALID_DEP, Flag.KEEP_ON_INVALID_DEP));
        }
        flags.addAll(next.flags());
        return next.toBuilder()
                .name(either(next.name(), before.name()))
                .account(either(next.account(), before.account()))
                .qos(either(next.qos(), before.qos()))
                .reservation(either(next.reservation(), before.reservation()))
                .begin(either(next.begin(), before.begin()))
                .deadline(either(next.deadline(), before.deadline()))
                .dependency(either(next.dependency(), before.dependency()))
                .excludeList(either(next.excludeList(), before.excludeList()))
                .comment(either(next.comment(), before.comment()))
                .timeLimit(next.timeLimit() == 0 ? before.timeLimit() : next.timeLimit())
                .timeMin(next.timeMin() == 0 ? before.timeMin() : next.timeMin())
                .nice(next.nice() == 0 ? before.nice() : next.nice())
                .flags(flags)
                .build();
    }

    public static String value(String option, Iterator<String> rest) {
        if (!rest.hasNext()) {
            throw new InputException("option " + option + " lacks its value", "write the value after it");
        }
        return rest.next();
    }

    private static String either(String given, String inherited) {
        return given.isEmpty() ? inherited : given;
    }

    private final class Component {
        private final RequestDraft draft;
        private final boolean interactive;
        private final OptionIndex options;
        private final Extras extras;
        private boolean fresh;
        private boolean optionsEnded;
        private String script = "";

        Component(String user, boolean interactive, Extras extras) {
            this.draft = new RequestDraft(user, names, notes);
            this.interactive = interactive;
            this.options = interactive ? OptionIndex.SRUN_SALLOC : OptionIndex.SBATCH;
            this.extras = extras;
        }

        /** Returns whether another component follows. */
        boolean read(Iterator<String> words) {
            while (words.hasNext()) {
                String word = words.next();
                if (word.equals(":") && (interactive || !optionsEnded)) {
                    return true;
                }
                if (!word.equals(PLACEHOLDER_SCRIPT) && !extras.take(word, words)) {
                    take(word, words);
                }
            }
            return false;
        }

        JobRequest build(boolean first) {
            if (first && interactive) {
                draft.flag(Flag.INTERACTIVE);
            }
            JobRequest request = draft.build();
            if (!first || script.isEmpty() || !request.name().isEmpty()) {
                return request;
            }
            return request.toBuilder()
                    .name(script.substring(script.lastIndexOf('/') + 1))
                    .build();
        }

        private void take(String word, Iterator<String> rest) {
            if (optionsEnded || word.length() < 2 || word.charAt(0) != '-') {
                script = script.isEmpty() ? word : script;
                optionsEnded = true;
            } else if (word.equals("--")) {
                optionsEnded = true;
            } else if (word.charAt(1) == '-') {
                longOption(word, rest);
            } else if (word.equals(FRESH)) {
                fresh = true;
            } else if (word.equals(FRACTION)) {
                draft.flag(Flag.FRACTIONAL_SIZE);
            } else if (word.equals(INTERACTIVE)) {
                draft.flag(Flag.INTERACTIVE);
            } else {
                shortOptions(word, rest);
            }
        }

        private void longOption(String word, Iterator<String> rest) {
            int equals = word.indexOf('=');
            SbatchOption option = options.byName(word.substring(2, equals < 0 ? word.length() : equals));
            if (equals < 0) {
                draft.apply(option, option.value() == SbatchOption.Value.REQUIRED ? value(word, rest) : "");
            } else if (option.value() == SbatchOption.Value.NONE) {
                throw new InputException("option --" + option.name() + " takes no value", "remove the '='");
            } else {
                draft.apply(option, word.substring(equals + 1));
            }
        }

        private void shortOptions(String word, Iterator<String> rest) {
            if (word.startsWith("-sim-")) {
                throw new InputException(
                        "unknown option " + Excerpts.quote(word),
                        "use -sim-walltime, -sim-state, -sim-exit, -sim-ran or -sim-nodes");
            }
            for (int at = 1; at < word.length(); at++) {
                SbatchOption option = options.byLetter(word.charAt(at), word);
                if (option.value() != SbatchOption.Value.NONE) {
                    boolean apart = at + 1 == word.length() && option.value() == SbatchOption.Value.REQUIRED;
                    draft.apply(option, apart ? value(word, rest) : word.substring(at + 1));
                    return;
                }
                draft.apply(option, "");
            }
        }
    }
}
