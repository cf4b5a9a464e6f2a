package dev.slurmlab.engine.internal.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.site.Limit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitReasonsTest {
    @ParameterizedTest
    @CsvSource({
        "GRP_TRES, cpu, true, QOSGrpCpuLimit",
        "GRP_TRES, mem, false, AssocGrpMemLimit",
        "GRP_TRES, gres/gpu, true, QOSGrpGRES",
        "GRP_TRES_RUN_MINS, cpu, false, AssocGrpCPURunMinutesLimit",
        "MAX_TRES_PER_USER, node, true, QOSMaxNodePerUserLimit",
        "MAX_JOBS_PER_USER, '', false, AssocMaxJobsLimit",
        "MAX_JOBS_PER_ACCOUNT, '', true, MaxJobsPerAccount"
    })
    void aReasonIsSpeltAsSqueueSpellsIt(Limit limit, String tres, boolean onQos, String reason) {
        assertThat(LimitReasons.of(limit, tres, onQos)).isEqualTo(reason);
    }
}
