package dev.slurmlab.integration.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Any input gives a result or a refusal. benchmarks/fuzz tries the same with fresh seeds, for as long as is asked. */
class FuzzTest {
    @Property(seed = "1", tries = 500)
    void slurmConf(@ForAll Random random) {
        holds(Parser.SLURM_CONF, random);
    }

    @Property(seed = "1", tries = 500)
    void hostLists(@ForAll Random random) {
        holds(Parser.HOST_LISTS, random);
    }

    @Property(seed = "1", tries = 2000)
    void tres(@ForAll Random random) {
        holds(Parser.TRES, random);
    }

    @Property(seed = "1", tries = 500)
    void sbatchOptions(@ForAll Random random) {
        holds(Parser.SBATCH, random);
    }

    @Property(seed = "1", tries = 500)
    void sacctmgr(@ForAll Random random) {
        holds(Parser.SACCTMGR, random);
    }

    @Property(seed = "1", tries = 500)
    void exports(@ForAll Random random) {
        holds(Parser.EXPORTS, random);
    }

    /** What the fuzzers once found. Each file is named after its parser. */
    @Example
    void oldFindsStayFixed() throws IOException {
        List<Path> finds = MoreFiles.listFiles(Path.of("src/test/resources/fuzz/finds"));
        assertThat(finds).isNotEmpty();
        for (Path find : finds) {
            holds(Parser.valueOf(find.getFileName().toString().split("-", 2)[0]), Files.readString(find));
        }
    }

    private static void holds(Parser parser, Random random) {
        holds(parser, parser.input(random.nextLong()));
    }

    private static void holds(Parser parser, String input) {
        assertThatCode(() -> parser.check(input)).as("%s", input).doesNotThrowAnyException();
    }
}
