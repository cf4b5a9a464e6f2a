import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import slurmlab


def play(env, window, choose):
    _, info = env.reset(seed=window)
    total, over = 0.0, False
    while not over:
        _, reward, over, _, info = env.step(choose(info["action_mask"]))
        total += reward
    return total, info["summary"]


def test_it_passes_the_checker_of_gymnasium():
    check_env(gymnasium.make("slurmlab/Scheduling-v0", jobs=50).unwrapped)


@pytest.mark.parametrize("window", range(5))
def test_rewards_add_up_to_the_mean_wait(window):
    random = np.random.default_rng(window)
    total, summary = play(slurmlab.SchedulingEnv(jobs=100), window, lambda mask: random.choice(mask.nonzero()[0]))
    assert summary["started"] == summary["scheduler_starts"] == 100
    assert -3600 * total == pytest.approx(summary["mean_wait_s"])


def test_starting_only_the_head_is_first_come_first_served():
    changes = {"Textbook": "yes", "SchedulerType": "sched/builtin"}
    env = slurmlab.SchedulingEnv(slurmlab.load("examples/policies").set(changes))
    _, summary = play(env, 7, lambda mask: 0 if mask[0] else env.slots)
    assert summary["mean_wait_s"] == env.baseline(7)["mean_wait_s"] > 0


def test_the_mask_follows_the_limits_of_the_site(tmp_path):
    (tmp_path / "slurm.conf").write_text("NodeName=n[1-4]\nPartitionName=p Nodes=ALL Default=YES\n")
    (tmp_path / "sacctmgr.script").write_text("add account lab\nadd user ann,bob Account=lab MaxJobs=1\n")
    (tmp_path / "workload.events").write_text(
        "".join(f"-dt 0 -e submit_batch_job | --uid={user} -t 5 -sim-walltime 60\n" for user in ("ann", "ann", "bob"))
    )
    env = slurmlab.SchedulingEnv(slurmlab.load(tmp_path).set({"AccountingStorageEnforce": "limits"}), jobs=3, slots=4)
    assert list(env.reset()[1]["action_mask"]) == [1, 1, 1, 0, 0]
    assert list(env.step(0)[4]["action_mask"]) == [0, 1, 0, 0, 1]


def test_a_window_must_fit_the_workload():
    with pytest.raises(slurmlab.SlurmlabError, match="ask for 1 to 250 jobs"):
        slurmlab.SchedulingEnv(jobs=300, part=(0.5, 1))


def test_the_example_trains_and_compares():
    example = Path(__file__).parents[1] / "examples" / "train.py"
    printed = subprocess.run([sys.executable, example, "--rounds=1", "--windows=2"], capture_output=True, text=True)
    assert [line.split()[0] for line in printed.stdout.splitlines()[1:5]] == ["FCFS", "shortest", "backfill", "learned"]


def test_rewards_add_up_on_a_history_too():
    with pytest.warns(slurmlab.SlurmlabWarning):
        env = slurmlab.SchedulingEnv("examples/site", jobs=100)
    total, summary = play(env, 2, lambda mask: mask.argmax())
    assert summary["never_started"] == 0
    assert -3600 * total * 100 == pytest.approx(summary["mean_wait_s"] * summary["jobs"])
