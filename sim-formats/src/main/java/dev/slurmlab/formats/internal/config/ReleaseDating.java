package dev.slurmlab.formats.internal.config;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.text.Spelling;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells the release of a slurm.conf that does not name it, from the keys that later releases retired. */
final class ReleaseDating {
    /** The last release whose manual has a key. */
    private static final Map<String, Release> LAST = table("""
            17.11 ChosLoc
            18.08 CryptoType
            19.05 CheckpointType FastSchedule JobCheckpointDir MemLimitEnforce
            20.02 AccountingStorageLoc AcctGatherInfinibandType MsgAggregationParams SallocDefaultCommand
            20.11 AccountingStoreJobComment DefaultStorageHost DefaultStorageLoc DefaultStoragePass DefaultStoragePort
            20.11 DefaultStorageType DefaultStorageUser SbcastParameters
            22.05 JobCredentialPrivateKey JobCredentialPublicCertificate LaunchType SlurmctldPlugstack
            23.02 ExtSensorsType ExtSensorsFreq RoutePlugin select/cons_res
            23.11 CoreSpecPlugin PowerParameters PowerPlugin
            24.11 GetEnvTimeout FrontendName
            """);

    /** The first release that accepts a key. */
    private static final Map<String, Release> FIRST = table("""
            18.08 SlurmctldHost SlurmctldParameters SlurmdParameters SlurmctldAddr CommunicationParameters X11Parameters
            18.08 ResumeFailProgram
            19.05 AuthAltTypes CliFilterPlugins CredType GpuFreqDef PreemptExemptTime PrioritySiteFactorPlugin
            19.05 PrioritySiteFactorParameters PriorityWeightAssoc select/cons_tres
            20.02 AccountingStorageExternalHost DependencyParameters JobCompParams MaxDBDMsgs PrEpParameters PrEpPlugins
            20.02 NodeSet
            20.11 AccountingStorageParameters AuthAltParameters InteractiveStepOptions ScronParameters
            21.08 AccountingStoreFlags BcastExclude BcastParameters SwitchParameters
            22.05 MaxNodeCount
            23.02 MaxBatchRequeue PreemptParameters SuspendExcStates
            24.05 HashPlugin TLSParameters TLSType
            24.11 CertmgrType CertmgrParameters DataParserParameters
            25.05 CertgenType CertgenParameters EpilogTimeout PrologTimeout
            25.11 CliFilterParameters HttpParserType JobCompPassScript MetricsType NamespaceType UrlParserType
            26.05 HealthCheckTimeout LicenseParameters MetricsAuthUsers MetricsParameters PowerAction
            """);

    private ReleaseDating() {}

    private static Map<String, Release> table(String text) {
        Map<String, Release> releases = new HashMap<>();
        for (String line : text.lines().toList()) {
            List<String> words = Splitter.on(' ').splitToList(line);
            Release release = Release.parse(words.get(0));
            words.stream().skip(1).forEach(key -> releases.put(Spelling.fold(key), release));
        }
        return releases;
    }

    /** The {@code SlurmVersion} that the lines point to, if they point to one that is not the newest. */
    static Optional<Setting> of(List<ConfLine> lines, Warnings warnings) {
        List<Setting> written = lines.stream().map(ConfLine::head).toList();
        Optional<Setting> oldest = written.stream()
                .filter(key -> LAST.containsKey(name(key)))
                .min(Comparator.comparing(key -> release(LAST, key)));
        if (oldest.isEmpty()) {
            return Optional.empty();
        }
        Release release = release(LAST, oldest.get());
        String retired = shown(oldest.get()) + " was retired after Slurm " + release;
        Optional<Setting> newer = written.stream()
                .filter(key ->
                        FIRST.containsKey(name(key)) && release(FIRST, key).compareTo(release) > 0)
                .max(Comparator.comparing(key -> release(FIRST, key)));
        if (newer.isEmpty()) {
            warnings.notice(
                    oldest.get().location(),
                    retired + ", so that release's defaults apply; SlurmVersion in sim.conf names another");
            return Optional.of(
                    new Setting("SlurmVersion", release.toString(), oldest.get().location()));
        }
        // Slurm passes over most retired keys, so the old one is the leftover.
        warnings.warn(
                oldest.get().location(),
                retired + ", but " + shown(newer.get()) + " came with " + release(FIRST, newer.get())
                        + "; name your release with SlurmVersion in sim.conf");
        Release least = release(FIRST, newer.get());
        return of(
                lines.stream()
                        .filter(line ->
                                LAST.getOrDefault(name(line.head()), least).compareTo(least) >= 0)
                        .toList(),
                warnings);
    }

    private static Release release(Map<String, Release> table, Setting key) {
        return requireNonNull(table.get(name(key)));
    }

    private static String name(Setting setting) {
        return Spelling.fold(shown(setting));
    }

    private static String shown(Setting setting) {
        return setting.key().equalsIgnoreCase("SelectType") ? setting.value() : setting.key();
    }
}
