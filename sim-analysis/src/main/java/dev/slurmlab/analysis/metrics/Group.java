package dev.slurmlab.analysis.metrics;

import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.formats.output.Json;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Some of a run's jobs: all, those that meet {@link Conditions}, or one group of a {@link Dimension}.
 *
 * @param by {@code all}, {@code condition} or the dimension's key
 */
public record Group(String by, String name) {
    public static final Group ALL = new Group("all", "");
    private static final String CONDITION = "condition";
    private static final Pattern ONE_NAME = Pattern.compile("(?i)(user|account|partition|qos|size)=([^,|]+)");

    public static Group of(Dimension dimension, String name) {
        return new Group(dimension.key(), name);
    }

    /** Reads conditions, which may stand in brackets. */
    public static Group where(String conditions) {
        String bare = conditions.strip().replaceFirst("^\\[(.*)]$", "$1").strip();
        Conditions.parse(bare);
        return bare.isEmpty() ? ALL : new Group(CONDITION, bare);
    }

    /** Reads groups between commas; one of several conditions stands in brackets. */
    public static List<Group> list(String text) {
        return Words.split(text, ",").stream().map(Group::where).distinct().toList();
    }

    /** The test for a group that {@link #where} gave. */
    public Predicate<Asked> test() {
        return Conditions.parse(name);
    }

    /** A condition such as {@code user=alice} as the group of that dimension; any other group as it is. */
    public Group plain() {
        Matcher one = ONE_NAME.matcher(name);
        return by.equals(CONDITION) && one.matches()
                ? new Group(one.group(1).toLowerCase(Locale.ROOT), one.group(2))
                : this;
    }

    public boolean isOf(Dimension dimension) {
        return by.equals(dimension.key());
    }

    /** As a heading, such as {@code Jobs of user alice}. */
    public String title() {
        String label = label();
        return label.contains("jobs")
                ? Character.toUpperCase(label.charAt(0)) + label.substring(1)
                : "Jobs of " + label;
    }

    public Json json() {
        return Json.object().put("by", plain().by).put("name", plain().name);
    }

    /** Such as {@code user alice} or {@code jobs with gpus>0}. */
    public String label() {
        Group plain = plain();
        return switch (plain.by) {
            case "all" -> "all jobs";
            case CONDITION -> "jobs with " + name;
            case "gpus" -> "jobs " + name;
            case "size" -> "jobs of " + plain.name;
            default -> plain.by + " " + SummaryText.name(plain.name);
        };
    }
}
