package dev.slurmlab.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Whatever is done to a configuration, it is refused at a place, or is read and survives being written. */
class ConfigPropertiesTest {
    private static final String CONF = """
            ClusterName=lab
            SchedulerParameters=bf_window=60,max_job_bf=5
            TopologyPlugin=topology/tree
            Licenses=a:2
            NodeName=DEFAULT Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=8000
            NodeName=n[01-04],r[1-2]c[1-2] Features=ib,x CpuSpecList=0-1 MemSpecLimit=10
            NodeName=g1 Gres=gpu:2,bw:no_consume:4 Weight=5 State=DRAIN Reason="a b"
            DownNodes=n02 State=DOWN
            NodeSet=s Feature=ib
            PartitionName=p Nodes=s,g1 Default=YES MaxTime=1-0 DefaultTime=10 OverSubscribe=FORCE:2 QOS=hi AllowAccounts=a
            PartitionName=q Nodes=ALL Priority=3 MaxNodes=2 TRESBillingWeights="CPU=1,Mem=0.25G"
            """;

    private static final List<Map.Entry<String, String>> SAMPLES = List.of(
            Map.entry("slurm.conf", CONF),
            Map.entry("gres.conf", "NodeName=g1 Name=gpu Type=a File=/dev/nvidia[0-1] Cores=0-3\nName=mps Count=100\n"),
            Map.entry(
                    "topology.conf", "SwitchName=a Nodes=n[01-04]\nSwitchName=b Nodes=g1\nSwitchName=t Switches=a,b\n"),
            Map.entry("users.sim", "ann:1001\nbob:1002:staff:50\n"),
            Map.entry("sim.conf", "SlurmVersion=22.05\nTimeStart = 1641013200.0\n"),
            Map.entry("commands.sim", "Time=5 Command=UPDATE_NODE Target=g1 State=DOWN Reason=\"a b\"\n"),
            Map.entry("accounts", """
                    add qos hi Priority=5 Flags=NoDecay Preempt=normal PreemptMode=cancel UsageFactor=0.5 GrpTRES=cpu=4,mem=1G
                    add cluster lab QOS=normal,hi
                    add account a,b Fairshare=3 MaxWall=1:00:00
                    add user ann Account=a,b Partition=p AdminLevel=Operator
                    modify user where name=ann account=b set QOS-=hi RawUsage=7
                    modify account b set Parent=a
                    remove qos normal
                    """),
            Map.entry(
                    "accounts",
                    "QOS - 'hi':Priority=1\nCluster - 'lab':QOS='normal'\nAccount - 'a':GrpTRES=gres/gpu:a=1:Fairshare=2\nParent - 'a'\nUser - 'ann':QOS='+hi'\n"),
            Map.entry("accounts", "Name|Priority|GraceTime|Flags|MaxTRESPU|\nhi|5|00:01:00|OverPartQOS|cpu=4|\n"),
            Map.entry(
                    "accounts",
                    "Cluster,Account,Par Name,User,Share,QOS\nlab,a,root,,2,\"normal,hi\"\nlab,b,a,,1,normal\nlab,b,,ann,parent,normal\n"),
            Map.entry(
                    "accounts",
                    "Account  User RawShares RawUsage\n------- ----- --------- --------\nroot                           9\n a                    1        9\n  a       ann         1        5\n"),
            Map.entry(
                    "accounts",
                    "NodeName|TimeStart|TimeEnd|State|Reason\ng1|2025-03-03T08:00:00|2025-03-03T09:00:00|DRAIN|a|b\nn01|1740988800|Unknown|DOWN*|fan\n"),
            Map.entry("accounts", """
                    {"qos": [{"name": "hi", "flags": ["NO_DECAY"], "priority": {"set": true, "number": 3},
                     "limits": {"max": {"tres": {"total": [{"type": "cpu", "name": "", "count": 4}]}}}}],
                     "associations": [{"account": "a", "parent_account": "root", "user": "", "shares_raw": 2},
                     {"account": "a", "user": "ann", "is_default": true, "qos": ["hi"]}]}
                    """),
            Map.entry(
                    "accounts",
                    "ReservationName=r StartTime=2025-03-03T08:00:00 EndTime=1740995400\n   Nodes=n01 Flags=MAINT,SPEC_NODES Users=ann\n"),
            Map.entry("slurm.conf", """
                    Configuration data as of 2025-03-03T08:00:00
                    KillWait                = 30 sec
                    JobDefaults             = DefCpuPerGPU=2
                    NodeName=g1 CoresPerSocket=2
                       CPUTot=4 Gres=gpu:2(S:0-1) Sockets=2 RealMemory=100 State=IDLE+DRAIN Reason=a b [root@now]
                    PartitionName=p Default=YES Nodes=g1 MaxTime=UNLIMITED TotalCPUs=4 DefMemPerNode=UNLIMITED
                    """));

    private static final List<String> PIECES = List.of(
            "",
            "",
            " ",
            "\t",
            "\n",
            "=",
            ",",
            ":",
            "|",
            ";",
            "#",
            "\\",
            "\"",
            "'",
            "[",
            "]",
            "(",
            ")",
            "{",
            "}",
            "-",
            "+",
            ".",
            "0",
            "-1",
            "99999999999999999999",
            "2147483647",
            "1e400",
            "K",
            "\0",
            "é",
            "\u2028",
            "ALL",
            "DEFAULT",
            "root",
            "normal",
            "UNLIMITED",
            "set",
            "null",
            "parent");

    private static Path folder;

    @BeforeContainer
    static void makeFolder() throws IOException {
        folder = Files.createTempDirectory("config");
    }

    @Property(seed = "1", tries = 1500)
    void mangledFilesAreRefusedAtAPlaceOrRoundTrip(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Map.Entry<String, String> sample = SAMPLES.get(random.nextInt(SAMPLES.size()));
        Files.writeString(folder.resolve("slurm.conf"), CONF);
        Path file = Files.writeString(folder.resolve(sample.getKey()), mangled(sample.getValue(), random));
        try {
            check(
                    SlurmFiles.of(folder).accounts(sample.getKey().equals("accounts") ? List.of(file) : List.of()),
                    Files.readString(file));
        } finally {
            Files.delete(file);
        }
    }

    @Property(seed = "1", tries = 400)
    void mangledOverridesAreRefusedAtAPlaceOrRoundTrip(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<String> words = List.of(
                "SchedulerParameters.bf_window=5",
                "PartitionName.p.MaxTime=30",
                "PartitionName=z Nodes=g1",
                "NodeName.n[01-02].CPUs=4",
                "NodeName.g1.Count=3",
                "NodeName=x1 Like=g1 Gres=gpu:1",
                "QOS.hi.GrpTRES=cpu=1",
                "Account.a.Fairshare=2",
                "User=ann Account=root QOS=hi",
                "Licenses.b=4");
        String word = mangled(words.get(random.nextInt(words.size())), random);
        Files.writeString(folder.resolve("slurm.conf"), CONF);
        check(SlurmFiles.of(folder).set(List.of(word)), word);
    }

    private static void check(SlurmFiles files, String input) {
        Site site;
        try {
            site = files.warnings(Warnings.IGNORE).site();
        } catch (InputException e) {
            assertThat(e.location()).as("%s%n%s", e.getMessage(), input).isNotEqualTo(Location.NONE);
            return;
        }
        Map<String, String> written = SlurmFiles.write(site);
        assertThatCode(() -> {
                    Site back = SlurmFiles.read(written, List.of(), site.zone(), Warnings.IGNORE);
                    assertThat(SlurmFiles.write(back)).isEqualTo(written);
                    assertThat(back).isEqualTo(site);
                })
                .as(input)
                .doesNotThrowAnyException();
    }

    private static String mangled(String text, Random random) {
        StringBuilder result = new StringBuilder(text);
        for (int edits = random.nextInt(4); edits > 0 && result.length() > 0; edits--) {
            int from = random.nextInt(result.length());
            int to = Math.min(result.length(), from + random.nextInt(random.nextInt(5) == 0 ? 40 : 3));
            int source = random.nextInt(text.length());
            String copied = text.substring(source, Math.min(text.length(), source + random.nextInt(30)));
            result.replace(from, to, random.nextInt(6) == 0 ? copied : PIECES.get(random.nextInt(PIECES.size())));
        }
        return result.toString();
    }

    @AfterContainer
    static void removeFolder() throws IOException {
        Files.deleteIfExists(folder.resolve("slurm.conf"));
        Files.delete(folder);
    }
}
