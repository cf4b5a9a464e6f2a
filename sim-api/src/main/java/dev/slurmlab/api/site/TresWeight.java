package dev.slurmlab.api.site;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Tres;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One item of {@code PriorityWeightTRES} or {@code TRESBillingWeights}. Memory is weighed per MB. */
public record TresWeight(String name, double weight) {
    private static final Pattern ITEM = Pattern.compile(
            "(cpu|mem|node|energy|billing|vmem|pages|(?:gres|license|bb|fs|ic)/[^=]+)=(-?\\d{1,12}\\.?\\d*|-?\\.\\d+)([kmgtp]?)");
    private static final String UNITS = "kmgtp";

    /** Reads a list such as {@code CPU=1000,Mem=2G,GRES/gpu=3000}. */
    public static List<TresWeight> parse(Setting setting) {
        Map<String, TresWeight> weights = new LinkedHashMap<>();
        for (String written : setting.asList()) {
            Matcher item = ITEM.matcher(written.toLowerCase(Locale.ROOT));
            if (!item.matches()) {
                throw setting.invalid(
                        "has an item '" + written + "' that is not a TRES and its weight",
                        "write it like CPU=1000,Mem=2000,GRES/gpu=3000");
            }
            String name = item.group(1);
            weights.put(name, new TresWeight(name, Double.parseDouble(item.group(2)) / unit(name, item.group(3))));
        }
        return List.copyOf(weights.values());
    }

    private static double unit(String name, String suffix) {
        if (suffix.isEmpty()) {
            return 1;
        }
        boolean megabytes = name.equals(Tres.MEM) || name.startsWith("bb/");
        return Math.scalb(1.0, 10 * (UNITS.indexOf(suffix) + (megabytes ? -1 : 1)));
    }
}
