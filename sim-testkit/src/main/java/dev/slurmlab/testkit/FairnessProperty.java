package dev.slurmlab.testkit;

import dev.slurmlab.api.plugin.Plugin;
import java.util.Locale;

/** What {@link Fairness} can check, each with the conditions under which it is expected. More may be added. */
public enum FairnessProperty {
    USAGE_ADDS_UP("An account's usage is the sum of its children's", "the plugin shows shares"),
    SCALE_FREE(
            "Scaling all usage, or the shares of one group of siblings, changes no factor", "the plugin shows shares"),
    DECAY_IS_NEUTRAL("Decay alone changes no factor", "the plugin shows shares; nothing runs"),
    RANKS_IN_RANGE("With M users, factors lie between 1/M and 1, and someone has 1", "Fair Tree"),
    RANKS_EVENLY_SPACED("With M users, the factors are exactly 1/M to M/M", "Fair Tree; no siblings tie"),
    ACCOUNTS_KEEP_ORDER(
            "Every user under a less served sibling ranks above every user under a more served one",
            "Fair Tree; every account has users"),
    ACCOUNTS_ARE_ISOLATED(
            "Moving usage or shares within an account changes nothing for users outside it",
            "the account has shares of its own; under Fair Tree, no siblings tie"),
    USAGE_NEVER_PAYS(
            "More usage of one's own never raises one's factor",
            "not depth-oblivious; under Fair Tree, no siblings tie"),
    LIGHTER_SIBLING_FIRST(
            "Of two sibling users with equal shares, the one with less usage never has the lower factor",
            "not depth-oblivious; neither has Fairshare=parent"),
    BALANCE_GIVES_HALF(
            "When usage matches shares at every level, each factor is 2^(-1/dampening)",
            "depth-oblivious, or classic at the top level; every account has a member with shares; no Fairshare=parent"),
    SHARES_ADD_UP(
            "The users' normalised shares add up to 1",
            "classic or depth-oblivious; every account has a member with shares; no Fairshare=parent"),
    OLDER_JOB_FIRST(
            "Of two otherwise identical jobs, the older never has the lower priority",
            "both were computed at the same time; INCR_ONLY is off"),
    PRIORITY_NEVER_FALLS("A waiting job's priority never falls", "INCR_ONLY; no holds, requeues or updates"),
    HEAVIER_USER_NEVER_FIRST(
            "Of two equal users, the one who has just run a job does not get the higher priority",
            "not depth-oblivious"),
    NAMES_DO_NOT_MATTER(
            "Two equal users are treated alike when their names are swapped",
            "they have the same account, shares, priority and usage"),
    SHARES_ARE_DELIVERED(
            "Under lasting backlog, each top-level account's part of the machine is within 10 points of its entitlement",
            "equal jobs of equal age; a plugin promises it, or there is a fair-share weight of 100 times the dampening or more; a half-life of 30"
                    + " periods or more; INCR_ONLY is off"),
    TOP_JOB_IS_NOT_DELAYED(
            "Lower jobs never delay the planned start of the top job",
            "jobs go in order of submission; limits and will-run are exact, so select/reference stands in for cons_tres; nothing is predicted; the top job is within bf_window and may hold nodes"),
    AGEING_ENDS_STARVATION(
            "Against an endless stream of other jobs, a job starts soon after PriorityMaxAge at the latest",
            "under priority/multifactor, the age weight is 1.25 times the fair-share, association, size and TRES weights together, and 100 or"
                    + " more; PriorityMaxAge is from an hour and 20 periods to a year; factors are normalised"),
    IDLE_MACHINE_IS_USED(
            "No job waits for more than a few minutes while the whole machine is idle", "every job could run");

    private final String statement;
    private final String conditions;

    FairnessProperty(String statement, String conditions) {
        this.statement = statement;
        this.conditions = conditions;
    }

    /** Its name on the command line and in {@link Plugin#promises}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Many where a fault shows only in rare patterns of a few jobs, and few where each case is long or they differ little. */
    int usualTries() {
        return switch (this) {
            case TOP_JOB_IS_NOT_DELAYED -> 2000;
            case OLDER_JOB_FIRST, IDLE_MACHINE_IS_USED -> 200;
            default -> 50;
        };
    }

    /** What it promises, as one sentence without a full stop. */
    public String statement() {
        return statement;
    }

    /** When it is expected to hold. Cases that do not meet these are not counted. */
    public String conditions() {
        return conditions;
    }
}
