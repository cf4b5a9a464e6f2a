package org.example.slurmlab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.testkit.HookContract;
import dev.slurmlab.testkit.Run;
import dev.slurmlab.testkit.Scenario;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Each of these changes one thing, on top of Slurm's own plugins. */
class HooksTest {
    private static final Scenario SLURM = Scenario.of("""
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core
            SchedulerType=sched/backfill
            PriorityType=priority/multifactor
            NodeName=n1 CPUs=2 Features=quick
            NodeName=n2 CPUs=2
            PartitionName=batch Nodes=ALL Default=YES
            """).set("Textbook=yes");

    /** Job 2 is promised the whole machine at 1:00:00, and two CPUs are free until then. */
    private static final Scenario WITH_A_GAP =
            SLURM.job("0:00", "60:00", "-n2 -t 60").job("0:10", "10:00", "-n4 -t 10");

    private static long start(Run run, long job) {
        return run.job(job).start() - run.origin();
    }

    @Nested
    class QuickNodes extends HookContract {
        @Override
        protected Plugin plugin() {
            return new QuickNodesPlugin();
        }

        @Test
        void aLongJobKeepsOffQuickNodes() {
            Run run = SLURM.use(plugin())
                    .job("0:00", "1:00", "-t 61")
                    .job("5:00", "1:00", "-t 60")
                    .run();
            assertThat(run.job(1).nodeList()).isEqualTo("n2");
            assertThat(run.job(2).nodeList()).isEqualTo("n1");
        }
    }

    @Nested
    class SameEnd extends HookContract {
        @Override
        protected Plugin plugin() {
            return new SameEndPlugin();
        }

        @Test
        void aJobJoinsTheOneThatEndsWithIt() {
            Scenario busy = SLURM.job("0:00", "10:00", "-w n1 -t 10")
                    .job("0:00", "90:00", "-w n2 -t 90")
                    .job("1:00", "1:00", "-t 80");
            assertThat(busy.run().job(3).nodeList()).isEqualTo("n1");
            assertThat(busy.use(plugin()).run().job(3).nodeList()).isEqualTo("n2");
        }
    }

    @Nested
    class LastTwo extends HookContract {
        @Override
        protected Plugin plugin() {
            return new LastTwoPlugin();
        }

        @Test
        void aJobIsBackfilledOnItsUsersRecord() {
            Scenario third = WITH_A_GAP
                    .job("1:00", "2:00", "-t 5 --uid=bob")
                    .job("1:00", "4:00", "-t 5 --uid=bob")
                    .job("10:00", "3:00", "-t 600 --uid=bob");
            assertThat(start(third.run(), 5)).isEqualTo(4200);
            assertThat(start(third.use(plugin()).run(), 5)).isEqualTo(600);
        }
    }

    @Nested
    class Shortest extends HookContract {
        @Override
        protected Plugin plugin() {
            return new ShortestPlugin();
        }

        @Test
        void theShorterJobGetsTheGap() {
            Scenario rivals = WITH_A_GAP.job("1:00", "50:00", "-n2 -t 50").job("1:00", "20:00", "-n2 -t 20");
            assertThat(start(rivals.run(), 3)).isEqualTo(60);
            Run run = rivals.use(plugin()).run();
            assertThat(start(run, 4)).isEqualTo(60);
            assertThat(start(run, 2)).isEqualTo(3600);
        }
    }

    @Nested
    class ShortJobs extends HookContract {
        @Override
        protected Plugin plugin() {
            return new ShortJobsPlugin();
        }

        @Test
        void aShortJobGoesFirst() {
            Run run = SLURM.use(plugin())
                    .job("0:00", "10:00", "-n4 -t 10")
                    .job("1:00", "1:00", "-n4 -t 61")
                    .job("2:00", "1:00", "-n4 -t 60")
                    .run();
            assertThat(start(run, 3)).isEqualTo(600);
        }
    }

    @Nested
    class Accuracy extends HookContract {
        @Override
        protected Plugin plugin() {
            return new AccuracyPlugin();
        }

        @Test
        void eachJobGetsItsColumn() {
            Run run = SLURM.use(plugin()).job("0:00", "5:00", "-t 20").run();
            assertThat(run.job(1).figures()).containsEntry("accuracy.ratio", 0.25);
        }
    }
}
