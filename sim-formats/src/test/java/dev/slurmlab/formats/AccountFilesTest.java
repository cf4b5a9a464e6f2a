package dev.slurmlab.formats;

import static dev.slurmlab.formats.Folder.association;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Limits;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.User;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccountFilesTest {
    private static final String TREE =
            "add account top Fairshare=5\nadd account sub Parent=top\nadd user ann,bob Account=sub\n";

    private Folder folder;

    @BeforeEach
    void makeFolder(@TempDir Path path) {
        folder = new Folder(path);
    }

    @Test
    void runsShortenedCommandsInEitherOrder() {
        Accounts accounts = folder.accounts(TREE + """
                sacctmgr -i cre q Hi pri=7 flags=DenyOnLimit maxjobs=2 MaxWall=1:30 # a comment
                mod user set qos+=hi GrpCPUs=4 where name=ann
                modify user ann set GrpTRES=mem=1G,cpu=-1 shares=parent
                modify qos hi set flags+=NoDecay GraceTime=30
                del user bob
                list assoc
                """);

        assertThat(association(accounts, "sub", "ann"))
                .isEqualTo(Association.ofUser("ann", "sub")
                        .qos(List.of("+hi"))
                        .shares(Association.PARENT_SHARES)
                        .limits(Limits.NONE.with(Limit.GRP_TRES, Tres.parse("mem=1024")))
                        .build());
        assertThat(accounts.qos("hi"))
                .contains(Qos.builder("hi")
                        .priority(7)
                        .graceTime(30)
                        .flags(Set.of(Qos.Flag.DENY_ON_LIMIT, Qos.Flag.NO_DECAY))
                        .limits(Limits.NONE.with(Limit.MAX_JOBS_PER_USER, 2).with(Limit.MAX_WALL, 2))
                        .build());
        assertThat(accounts.users()).extracting(User::name).containsExactly("ann", "root");
    }

    @Test
    void aMovedAccountStillFollowsItsParent() {
        Accounts accounts = folder.accounts(TREE + "add account late\nmodify account top set parent=late");

        assertThat(accounts.associations()).extracting(Association::account).startsWith("root", "late", "top", "sub");
        assertThat(accounts.parents()).startsWith(-1, 0, 1, 2);
    }

    @Test
    void readsADumpWithTypedGresAndQos() {
        Accounts accounts = folder.accounts("""
                QOS - 'long':Priority=3
                Cluster - 'lab':QOS='normal,long'
                Parent - 'root'
                Account - 'Phys':Description='o'brien: lab':GrpTRES=cpu=2,gres/gpu:a100=4,node=1:Fairshare=40
                Parent - 'phys'
                User - 'ann':Partition='gpu':Fairshare=2147483647:QOS='-long'
                """);

        assertThat(association(accounts, "phys", "").limits().tres(Limit.GRP_TRES))
                .hasToString("cpu=2,gres/gpu:a100=4,node=1");
        assertThat(association(accounts, "phys", "").shares()).isEqualTo(40);
        assertThat(association(accounts, "phys", "ann"))
                .isEqualTo(Association.ofUser("ann", "phys")
                        .partition("gpu")
                        .shares(Association.PARENT_SHARES)
                        .qos(List.of("-long"))
                        .build());
        assertThat(folder.warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Name|Priority|GrpTRES\nhi|5|cpu=1,mem=2G\n",
                "\uFEFFOur QOS\r\n\r\nNAME;Priority;GrpTRES\r\n;;\r\nhi;5;cpu=1,mem=2G\r\n",
                "Name,Priority,GrpTRES\nhi,5,\"cpu=1,mem=2G\"\n",
                "Name|Priority|GrpTRES|\nhi|5|cpu=1,mem=2G|\n",
                "\"Name\"|\"Priority\"|\"GrpTRES\"\n\"hi\"|\"5.0\"|\"cpu=1,mem=2G\"\nTotal|5|\n",
                "  Name Priority      GrpTRES\n------ -------- ------------\n    hi        5 cpu=1,mem=2G\n"
            })
    void readsATableHoweverItWasSaved(String table) {
        assertThat(folder.accounts(table).qos())
                .containsExactly(
                        Qos.builder("normal").build(),
                        Qos.builder("hi")
                                .priority(5)
                                .limits(Limits.NONE.with(Limit.GRP_TRES, Tres.parse("cpu=1,mem=2G")))
                                .build());
    }

    @Test
    void aDumpHasSecondsAndSlurmsNumberForParent() {
        Accounts accounts = folder.accounts("""
                QOS - 'low':PreemptExemptTime=1800:MaxWallDurationPerJob=30
                Cluster - 'lab'
                Account - 'phys':Fairshare=2147483647
                """);

        assertThat(accounts.qos("low").orElseThrow().preemptExemptTime()).hasValue(1800);
        assertThat(association(accounts, "phys", "").shares()).isEqualTo(Association.PARENT_SHARES);
    }

    @Test
    void sshareRepeatsAUserForEachPartitionAndAllForEachListing() {
        String listing = """
                CLUSTER: lab
                Account|User|RawShares|RawUsage
                root|||500
                 phys||1|500
                  phys|ann|1|200
                  phys|ann|1|300
                """;
        Accounts accounts = folder.accounts(listing.replace("00", "0") + listing);

        assertThat(association(accounts, "phys", "ann").initialUsage()).isEqualTo(500);
        assertThat(association(accounts, "phys", "").initialUsage()).isZero();
    }

    @Test
    void sshareGivesTheStartingUsageOnTopOfTheScript() {
        Accounts accounts = folder.with("sacctmgr.script", TREE).accounts("""
                Account|User|RawShares|RawUsage
                root|||100
                 top||5|100
                  sub||1|90
                   sub|ann|1|60
                   sub|bob|1|30
                """);

        assertThat(accounts.associations())
                .extracting(Association::initialUsage)
                .containsExactly(0.0, 10.0, 0.0, 60.0, 30.0, 0.0);
    }

    @Test
    void aGivenFileAddsToTheScriptBesideTheConfiguration() {
        folder.with("sacctmgr.script", TREE);

        assertThat(folder.accounts("add account x\nadd user zed Account=x").users())
                .extracting(User::name)
                .containsExactly("ann", "bob", "zed", "root");
        assertThat(folder.accounts("modify user ann set Fairshare=2").users()).hasSize(3);
    }

    @Test
    void aQosThatOnlyAPartitionNamesIsCreatedWithAWarning() {
        assertThat(folder.withLines("PartitionName=p QOS=Lost")
                        .site()
                        .accounts()
                        .qos())
                .extracting(Qos::name)
                .containsExactly("normal", "lost");
        assertThat(folder.warnings).singleElement().asString().contains("no account file defines the QOS lost");
    }

    @Test
    void countsCommandsThatDoNothingAndRefusesThemIfStrict() {
        folder.with("sacctmgr.script", TREE + "modify user x set Fairshare=2\nremove account y")
                .site();

        assertThat(folder.warnings)
                .singleElement()
                .asString()
                .contains("sacctmgr.script:4: ", "matches no association", "2 ");
        assertThatThrownBy(folder.files().strict(true)::site).hasMessageContaining("sacctmgr.script:4: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            add user zed Account=sbu              | did you mean sub
            add user zed                          | no account
            ad account x                          | not a command
            modify account top set MaxJobs=many   | not a count
            modify account top set MaxTRESPU=cpu=1 | limit of a QOS
            modify account top set Parent=sub     | its own ancestor
            add qos q Flags=DenyOnLimt            | did you mean denyonlimit
            remove account root                   | cannot be removed
            """)
    void refusesAMistakeAtItsLine(String line, String cause) {
        assertThatThrownBy(() -> folder.accounts(TREE + line))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("given0:4: ")
                .hasMessageContaining(cause);
    }
}
