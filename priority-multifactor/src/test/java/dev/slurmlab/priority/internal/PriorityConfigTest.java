package dev.slurmlab.priority.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.TresWeight;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PriorityConfigTest {
    private final List<String> warnings = new ArrayList<>();

    @Test
    void decayUsesSlurmsRoundedLogarithm() {
        PriorityConfig config = config();

        assertThat(config.decay(300)).isCloseTo(0.9996563089, within(1e-10));
        assertThat(config.decay(7 * 86_400)).isCloseTo(0.5000734, within(1e-7));
        assertThat(config("PriorityDecayHalfLife=0", "PriorityUsageResetPeriod=none")
                        .decay(300))
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "18.08, '', false",
        "18.08, FAIR_TREE, true",
        "22.05, '', true",
        "22.05, no_fair_tree, false",
        "26.05, DEPTH_OBLIVIOUS, false"
    })
    void releaseAndFlagsChooseTheMethod(String release, String flags, boolean fairTree) {
        assertThat(config("SlurmVersion=" + release, "PriorityFlags=" + flags).fairTree)
                .isEqualTo(fairTree);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PriorityFlags=FAIR_TREE,TICKET_BASED",
                "PriorityCalcPeriod=0",
                "PriorityDecayHalfLife=0",
                "PriorityMaxAge=soon",
                "PriorityUsageResetPeriod=HOURLY",
                "PriorityWeightAge=-5",
                "PriorityWeightQOS=4294967296",
                "PriorityWeightTRES=CPU",
                "PriorityWeightTRES=gpu=100",
                "FairShareDampeningFactor=0"
            })
    void mistakesAreLocated(String line) {
        assertThatThrownBy(() -> config(line))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("slurm.conf:1: " + line.substring(0, line.indexOf('=')));
    }

    @Test
    void aUnitDividesATresWeight() {
        assertThat(config("PriorityWeightTRES=CPU=1.5,Mem=512G,GRES/gpu:a100=3").tresWeights)
                .containsExactly(
                        new TresWeight("cpu", 1.5), new TresWeight("mem", 0.5), new TresWeight("gres/gpu:a100", 3));
    }

    @Test
    void ageAndFairShareNeedAccounting() {
        PriorityConfig config = config("AccountingStorageType=accounting_storage/none", "PriorityWeightAge=10");

        assertThat(config.ageWeight).isZero();
        assertThat(warnings).singleElement().asString().startsWith("slurm.conf:2: PriorityWeightAge");
    }

    @ParameterizedTest
    @CsvSource({
        "DAILY, 2025-05-19",
        "WEEKLY, 2025-05-25",
        "MONTHLY, 2025-06-01",
        "QUARTERLY, 2025-07-01",
        "YEARLY, 2026-01-01"
    })
    void resetsFallOnLocalMidnight(ResetPeriod period, LocalDate expected) {
        ZoneId zone = ZoneId.of("America/New_York");
        long sunday = LocalDate.of(2025, 5, 18).atStartOfDay(zone).toEpochSecond();

        assertThat(period.after(sunday, zone))
                .isEqualTo(expected.atStartOfDay(zone).toEpochSecond());
    }

    private PriorityConfig config(String... lines) {
        List<Setting> settings = new ArrayList<>();
        for (Setting line : Settings.of(lines).all()) {
            settings.add(new Setting(line.key(), line.value(), new Location("slurm.conf", settings.size() + 1)));
        }
        Site site = Site.builder(new Cluster(List.of(), List.of(), List.of()))
                .settings(Settings.of(settings))
                .build();
        return new PriorityConfig(site, (location, message) -> warnings.add(location.prefix(message)));
    }
}
