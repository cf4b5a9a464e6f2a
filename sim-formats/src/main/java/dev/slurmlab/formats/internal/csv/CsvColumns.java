package dev.slurmlab.formats.internal.csv;

import com.google.common.base.Splitter;
import dev.slurmlab.formats.internal.rows.Header;
import dev.slurmlab.formats.sbatch.SbatchOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The names of the columns in our plain CSV and in the UB simulator's two forms. */
public final class CsvColumns {
    static final String SUBMIT = "submit";
    public static final String RUNTIME = "runtime";
    static final String OPTIONS = "options";
    static final String START = "start";
    static final String END = "end";
    static final String UB_DATE = "sim_submit";
    static final String UB_EPOCH = "sim_submit_ts";
    static final String UB_MEMORY = "sim_req_mem";
    static final String UB_PER_CPU = "sim_req_mem_per_cpu";
    static final String UB_SHARED = "sim_shared";
    static final String UB_CANCELLED = "sim_cancelled_ts";

    // What a column means (one of the above, a word of the events form, or an option of sbatch), then its names.
    private static final String TABLE = """
            submit submit submit_time dt
            runtime runtime duration wall_time sim_duration
            options options
            start start
            end end
            -jid id job_id sim_job_id
            -sim-state state
            -sim-exit exit_code
            -sim-nodes ran_on
            -cancel-in cancel_after
            --uid user username sim_username
            --job-name name
            --time time_limit limit wall_limit sim_wclimit
            --ntasks tasks cpus cores n_tasks sim_tasks
            --ntasks-per-node sim_tasks_per_node
            --cpus-per-task sim_cpus_per_task
            --mem memory
            --qos sim_qosname
            --partition sim_partition
            --account sim_account
            --constraint features sim_features
            --gres sim_gres
            --dependency sim_dependency
            """;

    private static final Map<String, String> MEANINGS = new HashMap<>();
    private static final Map<String, SbatchOption> OPTIONS_BY_WORD = new HashMap<>();

    static {
        for (SbatchOption option : SbatchOption.all()) {
            if (option.status() != SbatchOption.Status.NO_EFFECT) {
                MEANINGS.put(Header.fold(option.name()), "--" + option.name());
                OPTIONS_BY_WORD.put("--" + option.name(), option);
            }
        }
        for (String line : TABLE.lines().toList()) {
            List<String> words = Splitter.on(' ').splitToList(line);
            words.stream().skip(1).forEach(name -> MEANINGS.put(Header.fold(name), words.get(0)));
        }
        for (String name : List.of(UB_DATE, UB_EPOCH, UB_MEMORY, UB_PER_CPU, UB_SHARED, UB_CANCELLED)) {
            MEANINGS.put(Header.fold(name), name);
        }
    }

    private CsvColumns() {}

    /** What the column means, or nothing if it is unknown. */
    public static String meaning(String name) {
        return MEANINGS.getOrDefault(Header.fold(name), "");
    }

    public static boolean isKnown(String name) {
        return !meaning(name).isEmpty();
    }

    /** Whether the option may stand without a value, so that its cells say yes or no. */
    static boolean isSwitch(String meaning) {
        SbatchOption option = OPTIONS_BY_WORD.get(meaning);
        return option != null && option.value() != SbatchOption.Value.REQUIRED && !meaning.equals("--nice");
    }
}
