package dev.slurmlab.inspect.client;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.inspect.sacct.SacctOptions;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** The options that squeue, sinfo and sprio share. Lists are comma-separated, and empty when not given. */
public final class ListOptions {
    public String format = "";
    public String namedFormat = "";
    public String sort = "";
    public String partitions = "";
    public boolean header = true;
    public boolean longFormat;

    /** Whether a filter lets a value pass. */
    static Predicate<String> filter(String list) {
        Set<String> wanted = new HashSet<>(SacctOptions.items(list));
        return value -> wanted.isEmpty() || wanted.contains(value);
    }

    /** A filter of users, by name or uid. */
    static Predicate<JobRecord> owners(String users) {
        Predicate<String> passes = filter(users);
        return job -> passes.test(job.user()) || passes.test(Long.toString(job.uid()));
    }
}
