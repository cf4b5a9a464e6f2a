package dev.slurmlab.priority.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FairTreeTest {
    /** Small whole charges make many ties, and some accounts have no users. */
    @Property(seed = "1", tries = 500)
    void ranksKeptFromTickToTickEqualFreshOnes(@ForAll long seed) {
        Random dice = new Random(seed);
        List<Association> associations = associations(dice);
        ShareTree tree = new ShareTree(new Accounts(associations, List.of(), List.of()));
        int[] users = IntStream.range(0, tree.size()).filter(tree::isUser).toArray();
        Usage usage = new Usage(tree, associations);
        FairTree kept = new FairTree(tree, usage);
        List<Integer> charged = new ArrayList<>();
        for (int tick = 0; tick < 12; tick++) {
            charged.add(users[dice.nextInt(users.length)]);
            usage.decay(1);
            usage.charge(charged.get(tick), 1);

            Usage atOnce = new Usage(tree, associations);
            charged.forEach(user -> atOnce.charge(user, 1));
            FairTree fresh = new FairTree(tree, atOnce);
            for (int user : users) {
                assertThat(kept.factor(user)).isEqualTo(fresh.factor(user));
            }
        }
    }

    private static List<Association> associations(Random dice) {
        List<Association> associations = new ArrayList<>();
        associations.add(Association.ofAccount(Association.ROOT, "").build());
        List<String> accounts = new ArrayList<>(List.of(Association.ROOT));
        for (int i = 0; i < 8; i++) {
            associations.add(Association.ofAccount("a" + i, accounts.get(dice.nextInt(accounts.size())))
                    .build());
            accounts.add("a" + i);
        }
        for (int i = 0; i < 7; i++) {
            associations.add(Association.ofUser("u" + i, accounts.get(dice.nextInt(accounts.size())))
                    .build());
        }
        return associations;
    }
}
