package dev.slurmlab.analysis.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.analysis.internal.metrics.Dimension;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharesTest {
    @Test
    void theTreeIsDividedAmongThoseWhoSubmitted() {
        Accounts tree = new Accounts(
                Stream.of(
                                Association.ofAccount("root", ""),
                                Association.ofAccount("idle", "root").shares(50),
                                Association.ofAccount("science", "root").shares(Association.PARENT_SHARES),
                                Association.ofAccount("physics", "science").shares(3),
                                Association.ofAccount("art", "root"),
                                Association.ofUser("dora", "idle"),
                                Association.ofUser("alice", "physics").shares(2),
                                Association.ofUser("bob", "physics"),
                                Association.ofUser("bob", "art"))
                        .map(Association.Builder::build)
                        .toList(),
                List.of(),
                List.of());
        Shares shares = new Shares();
        shares.add(job("alice", "physics", "cpu=1,billing=6"), new TimeSpan(0, 10));
        shares.add(job("bob", "physics", "cpu=1"), new TimeSpan(0, 10));
        shares.add(job("bob", "art", "cpu=1"), new TimeSpan(0, 10));

        assertThat(shares.by(Dimension.ACCOUNT, tree))
                .containsExactly(new Shares.Row("physics", 0.875, 0.75), new Shares.Row("art", 0.125, 0.25));
        assertThat(shares.by(Dimension.USER, tree))
                .extracting(Shares.Row::entitled)
                .containsExactly(0.5, 0.5);
        assertThat(shares.by(Dimension.USER, shares.equalShares()))
                .extracting(Shares.Row::entitled)
                .containsExactly(0.25, 0.75);
        assertThat(shares.by(Dimension.USER, Accounts.NONE).get(0).entitled()).isNaN();
    }

    private static JobRecord job(String user, String account, String tres) {
        return JobRecord.builder(1)
                .user(user)
                .account(account)
                .start(0)
                .end(10)
                .allocated(Tres.parse(tres))
                .build();
    }
}
