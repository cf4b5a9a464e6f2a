package dev.slurmlab.analysis.variant;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.analysis.rules.Rule;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.patch.SitePatch;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Makes the patch for some words of {@code --set}, and knows its folder. */
public final class Patches implements Staging.Kind {
    /** The patch for some changes; {@code inputs} reads the site without any. */
    public static SitePatch of(
            Path config, ReadOptions options, Function<ReadOptions, SiteInputs> inputs, List<String> words) {
        List<String> settings = new ArrayList<>(words);
        Map<Boolean, List<Setting>> expressible = Variant.takeFrom(settings).changes().stream()
                .collect(Collectors.partitioningBy(change -> !WorkloadChanges.handles(change)
                        && !Rule.isRule(change.key(), "submit")
                        && Variant.FILE_KEYS.stream().noneMatch(change.key()::equalsIgnoreCase)));
        Site wanted = new Variant("", "", requireNonNull(expressible.get(true)))
                .apply(inputs.apply(options).set(settings).described(), options.warnings());
        return new SitePatch(config, options, inputs, wanted, Words.written(requireNonNull(expressible.get(false))));
    }

    @Override
    public String noun() {
        return "a patch";
    }

    @Override
    public boolean recognises(Path folder) {
        return new String(
                        Output.head(folder.resolve(SitePatch.STEPS), SitePatch.HEADING.length()),
                        StandardCharsets.UTF_8)
                .equals(SitePatch.HEADING);
    }

    @Override
    public Predicate<String> ownFiles(Path folder) {
        return SitePatch.FILES::contains;
    }
}
