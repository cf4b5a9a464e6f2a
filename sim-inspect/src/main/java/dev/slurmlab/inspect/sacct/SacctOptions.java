package dev.slurmlab.inspect.sacct;

import dev.slurmlab.inspect.printing.TableStyle;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** What sacct was asked, as it was typed. A list is comma-separated, and an option that was not given is empty. */
public final class SacctOptions {
    public String start = "";
    public String end = "";
    public String states = "";
    public String jobs = "";
    public String users = "";
    public String groups = "";
    public String accounts = "";
    public String associations = "";
    public String clusters = "";
    public String partitions = "";
    public String qos = "";
    public String nodes = "";
    public String names = "";
    public String nodeCount = "";
    public String cpuCount = "";
    public String timeLimitMin = "";
    public String timeLimitMax = "";
    public String constraints = "";
    public String reasons = "";
    public String flags = "";
    public String wckeys = "";

    public boolean allocationsOnly;
    public boolean duplicates;
    public boolean truncate;
    public boolean completion;

    public String format = "";

    /** SACCT_FORMAT, which applies when no option chooses fields. */
    public String defaultFormat = "";

    /** SLURM_TIME_FORMAT. */
    public String timeFormat = "";

    public boolean brief;
    public boolean longFormat;
    public TableStyle.Style style = new TableStyle.Style(true, false, false, "|");

    /** One of K, M, G, T and P. */
    public String units = "";

    public boolean noConvert;
    public boolean json;
    public ZoneId zone = ZoneOffset.UTC;

    /** The entries of a comma-separated list. */
    public static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            if (!item.isBlank()) {
                items.add(item.strip());
            }
        }
        return items;
    }
}
