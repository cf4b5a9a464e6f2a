package dev.slurmlab.api.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.NodeMask;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class HostRangesTest {
    private static final List<String> NAMES =
            HostList.expand("a[8-12,14,98-101],b[008-011],login,r1c[1-3],r2c[1-3],z7");

    @Property(seed = "1", tries = 300)
    void agreesWithCompressingTheNames(@ForAll @Size(22) List<Boolean> chosen) {
        int[] nodes = IntStream.range(0, NAMES.size()).filter(chosen::get).toArray();

        assertThat(new HostRanges(NAMES).write(NodeMask.of(NAMES.size(), nodes)))
                .isEqualTo(HostList.compress(
                        Arrays.stream(nodes).mapToObj(NAMES::get).toList()));
    }
}
