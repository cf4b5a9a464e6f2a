package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A site's own job_submit.lua, as its administrator would try it. */
class SubmitScriptTest {
    private static final String MODIFY = "function slurm_job_modify() return 0 end\n";

    @TempDir
    Path temp;

    private Path site;

    @BeforeEach
    void writeSite() throws IOException {
        site = TinySite.write(temp);
        Files.writeString(
                site.resolve("slurm.conf"),
                "JobSubmitPlugins=lua\nPartitionName=long Nodes=n1 MaxTime=90\n",
                StandardOpenOption.APPEND);
        write("workload.events", "-dt 0 -e submit_batch_job | -jid 1 --uid=alice -t 60 -n 2 -sim-walltime 60 job.sh\n");
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(site.resolve(name).getParent());
        Files.writeString(site.resolve(name), text);
    }

    /** The body is the script's second line. */
    private void script(String body) throws IOException {
        write("job_submit.lua", "function slurm_job_submit(job, parts, uid)\n" + body + "\nreturn 0 end\n" + MODIFY);
    }

    private Cli show(String expression, String... settings) throws IOException {
        script("slurm.log_user('<%s>', tostring(" + expression + "))");
        return Cli.ok(Stream.concat(
                        Stream.of("run", site, "--set=LuaLog=user"),
                        Stream.of(settings).map(one -> "--set=" + one))
                .toArray());
    }

    private String sacct(String fields, Object... options) {
        Cli.ok(Stream.concat(Stream.of("run", site, "--force", "--out", temp.resolve("run")), Stream.of(options))
                .toArray());
        return Cli.ok("sacct", "--run", temp.resolve("run"), "-aXnP", "-o", fields)
                .out()
                .strip();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            job.time_limit .. ' ' .. job.min_cpus              | 60.0 2.0
            job.min_nodes == slurm.NO_VAL                      | true
            job.partition                                      | nil
            parts.long.max_time .. parts.main.flag_default     | 90.01.0
            os.date('%F %R')                                   | 2025-03-03 08:00
            os.time({year=2025, month=3, day=3, hour=8}) - os.time() | 0
            slurm.time_str2mins('1-00')                        | 1440.0
            java or coroutine or string.dump or debug.sethook  | nil
            load('return java')()                              | nil
            load('\\27Lua')                                    | nil
            io.open('/etc/passwd')                             | nil
            io.open('../site/job_submit.lua')                  | nil
            io.open('slurm.conf')                              | nil
            (pcall(require, 'java'))                           | false
            """)
    void theScriptSeesWhatSlurmShowsAndNoMore(String expression, String value) throws IOException {
        assertThat(show(
                                expression.startsWith("(") ? expression : "(" + expression + ")",
                                "TimeStart=2025-03-03T08:00:00",
                                "SecondsBeforeFirstJob=0")
                        .err())
                .contains("user: <" + value + ">");
    }

    @Test
    void whatItWritesIsWhatRuns() throws IOException {
        script("job.partition = 'main' job.time_limit = 7.9 job.gres = 'gpu:2' job.num_tasks = 3 job.name = 'new'");

        assertThat(sacct("JobName,Timelimit,NCPUS,NodeList")).isEqualTo("new|00:07:00|3|g1");
    }

    @Test
    void itSeesOtherJobsAndUpdates() throws IOException {
        write("workload.events", """
                -dt 0 -e submit_batch_job | -jid 1 --uid=alice -t 5 -n 8 -sim-walltime 60 job.sh
                -dt 9 -e submit_batch_job | -jid 2 --uid=bob -t 5 -sim-walltime 60 job.sh
                -dt 20 -e scontrol | update JobId=2 TimeLimit=50
                """);
        write("job_submit.lua", """
                function slurm_job_submit(job)
                    for id, other in pairs(slurm.jobs) do job.name = id .. other.user_name .. other.nodes end
                    return 0
                end
                function slurm_job_modify(change, job)
                    if change.name == nil then change.time_limit = math.min(change.time_limit, 2 * job.time_limit) end
                    return 0
                end
                """);

        assertThat(sacct("JobName,Timelimit")).endsWith("1aliceg1,n1|00:10:00");
    }

    @Test
    void modulesAndTablesAreFoundBesideItAndStoredWithTheRun() throws IOException {
        write("lib/routes.lua", "return { table = io.lines('/etc/slurm/tables/' .. 'alice')() }");
        write("tables/alice", "long\n");
        write("slurmdbd.conf", "StoragePass=secret");
        script(
                "package.path = '/etc/slurm/lib/?.lua' job.partition = require('routes').table assert(not io.open('slurmdbd.conf'))");

        assertThat(sacct("Partition")).isEqualTo("long");
        MoreFiles.deleteRecursively(site, RecursiveDeleteOption.ALLOW_INSECURE);
        Cli replay = Cli.ok("explain", "--run", temp.resolve("run"), "1");
        assertThat(replay.err()).isEmpty();
        assertThat(replay.out()).contains("in partition long");
    }

    @Test
    void aLinkOutOfTheFolderIsNotFollowed() throws IOException {
        Files.createSymbolicLink(site.resolve("table.txt"), Files.writeString(temp.resolve("private"), "secret"));

        assertThat(show("io.open('table.txt')").err())
                .contains("<nil>", "job_submit.lua:2: warning: io.open('table.txt') finds no such file");
    }

    @Test
    void aWithheldCallIsNamedOnceAndCanBeAnswered() throws IOException {
        Path marker = temp.resolve("marker");
        String call = "io.popen('touch " + marker + "'):read('a')";

        assertThat(show(call + " .. " + call + " .. tostring(io.open('" + marker + "', 'w'))")
                        .err())
                .containsOnlyOnce("job_submit.lua:2: warning: io.popen('touch");
        assertThat(marker).doesNotExist();
        assertThat(show("io.popen('id -Gn ' .. job.user_name):read()", "LuaAnswers=id -Gn * => $1 staff")
                        .err())
                .contains("<alice staff>")
                .doesNotContain("withheld");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            while true do end                                                | 20 million instructions
            while true do pcall(function() while true do end end) end        | 20 million instructions
            local s = 'x' while true do s = s .. s end                       | 32 MB
            local s = ('x'):rep(1e12)                                        | 32 MB
            local s = ('x'):rep(1e6) s = s:gsub('.', s)                      | 32 MB
            local s, t = ('x'):rep(1e6), {} for i = 1, 1e5 do t[i] = s end s = table.concat(t) | 32 MB
            local t = {} for i = 1, 1e9 do t[i] = {} end                     | 32 MB
            """)
    void aScriptThatDoesNotEndIsStopped(String body, String bound) throws IOException {
        script(body);

        Cli run = Cli.run("run", site);

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).contains("job_submit.lua:2: the script takes over " + bound);
    }

    @Test
    void checkFindsErrorsWithoutAWorkload() throws IOException {
        Files.delete(site.resolve("workload.events"));
        script("if job.partition:find('gpu') then return -1 end");
        assertThat(Cli.run("check", site).out())
                .contains("job_submit.lua:2: attempt to index a nil value (field 'partition')");

        script("if then");
        assertThat(Cli.run("check", site).err()).contains("job_submit.lua:2: unexpected symbol near 'then'");
    }

    @Test
    void aHistoryPassesTheScriptOnlyIfThatIsAskedFor() throws IOException {
        Files.delete(site.resolve("workload.events"));
        write("workload.sacct", """
                JobID|User|Partition|Submit|Start|End|Timelimit|State|ReqCPUS|AllocCPUS|NodeList|SubmitLine
                1|alice|main|2025-03-03T08:00:00|2025-03-03T08:00:00|2025-03-03T08:10:00|00:20:00|COMPLETED|1|1|n1|sbatch job.sh
                2|alice|main|2025-03-03T09:00:00|2025-03-03T09:00:00|2025-03-03T09:10:00|00:20:00|COMPLETED|1|1|n1|sbatch -p main job.sh
                """);
        script("job.time_limit = 30 job.partition = job.partition or 'long'");

        assertThat(Cli.ok("run", site).err()).contains("job_submit.lua: not run on this history");
        assertThat(sacct("Partition,Timelimit").lines()).containsExactly("main|00:20:00", "main|00:20:00");
        assertThat(sacct("Partition,Timelimit", "--set=JobSubmitReplay=recorded")
                        .lines())
                .containsExactly("main|00:30:00", "main|00:30:00");
        assertThat(sacct("Partition,Timelimit", "--set=JobSubmitReplay=original")
                        .lines())
                .containsExactly("long|00:30:00", "main|00:30:00");
    }

    @Test
    void anotherScriptIsAVariant() throws IOException {
        script("");
        Path strict = Files.writeString(
                temp.resolve("strict.lua"),
                "function slurm_job_submit() return slurm.ESLURM_INVALID_QOS end\n" + MODIFY);

        Cli sweep = Cli.ok(
                "sweep",
                site,
                "--vary",
                "JobSubmitScript=" + site.resolve("job_submit.lua") + "," + strict,
                "--replicas=2",
                "--json",
                "--out",
                temp.resolve("sweep"));

        assertThat(sweep.json().getAsJsonArray("variants").asList())
                .extracting(variant -> variant.getAsJsonObject().get("rejected").getAsInt())
                .containsExactly(0, 1);
    }
}
