import json
import re
import subprocess
from pathlib import Path

import pytest

import slurmlab

ROOT = Path(__file__).parents[2]


@pytest.fixture
def site(tmp_path):
    (tmp_path / "slurm.conf").write_text("NodeName=n[1-2] CPUs=1\nPartitionName=p Nodes=ALL Default=YES\n")
    jobs = [(0, 600, "-N2 -t 10"), (10, 1800, "-N2 -t 30"), (20, 300, "-N2 -t 5")]
    (tmp_path / "workload.events").write_text(
        "".join(f"-dt {at} -e submit_batch_job | --uid=alice -sim-walltime {runs} {asks}\n" for at, runs, asks in jobs)
    )
    return slurmlab.load(tmp_path).set({"Textbook": "yes"})


def starts(run):
    jobs = run.jobs.sort_values("job_id")
    return list(jobs["start_time"] - jobs["start_time"].min())


class Shortest(slurmlab.Scheduler):
    def cycle(self, context):
        for job in sorted(context.queue(), key=lambda job: job.time_limit):
            if not context.start(job):
                break


class Newest(slurmlab.Priority):
    def score(self, job, now):
        return job.submit_time - now


def test_a_run_has_the_figures_of_the_command_line(tmp_path):
    command = [ROOT / "slurmlab", "run", "examples/micro", "--seed=3", "--set=PriorityWeightAge=9", "--json"]
    printed = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout)
    run = slurmlab.load("examples/micro").set({"PriorityWeightAge": 9}).run(seed=3)
    for timing in ("wall_time_s", "jobs_per_second", "times_real_time"):
        del printed[timing], run.summary[timing]
    assert run.summary == printed
    assert len(run.jobs) == run.by("user")["jobs"].sum() == 500


def test_a_scheduler_decides_every_start(site):
    assert starts(site.run()) == [0, 600, 2400]
    run = site.use(Shortest).run()
    assert starts(run) == [0, 900, 600]
    assert (run.summary["scheduler_starts"], run.summary["main_pass_starts"]) == (3, 0)


def test_a_priority_takes_any_score(site):
    assert starts(site.use(Newest).run()) == [0, 900, 600]


def test_a_scheduler_plans_and_hears(site):
    heard = []

    class Planner(slurmlab.Scheduler):
        def cycle(self, context):
            for job in context.queue()[:1]:
                if not context.start(job):
                    time, nodes = context.will_run(job)
                    heard.append((job.id, time - context.running()[0].start_time, nodes))

        def ended(self, job):
            heard.append(job.id)

    site.use(Planner).run()
    assert heard[0] == (2, 600, [0, 1])
    assert [one for one in heard if isinstance(one, int)] == [1, 2, 3]


def test_a_sweep_compares_policies(site):
    sweep = site.sweep(policies=[Shortest], replicas=2)
    assert list(sweep.variants["mean_wait_s"]) == pytest.approx([990, 490], abs=2)  # replicas move submissions
    assert len(sweep.runs) == 4


def test_what_a_policy_raises_reaches_the_caller(site):
    class Broken(slurmlab.Priority):
        def score(self, job, now):
            return 1 / 0

    with pytest.raises(ZeroDivisionError):
        site.use(Broken).run()


def test_bad_input_is_told_in_the_words_of_the_command_line(site):
    with pytest.raises(slurmlab.SlurmlabError, match="did you mean PriorityWeightAge"):
        site.set({"PriorityWeightAgee": 1}).run()
    with pytest.warns(slurmlab.SlurmlabWarning, match="BurstBufferType"):
        site.set({"BurstBufferType": "burst_buffer/lua"}).run()


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL))
def test_the_examples_of_the_manual_run(code, capsys):
    exec(code, {})
    assert re.search(r"\d\.\d", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda site: site.sweep({"PriorityWeightAge": "10"}), "needs a list"),
        (lambda site: site.sweep(policies=[Shortest, Newest]), "not both"),
        (lambda site: site.use(Newest, Newest), "one scheduler and one priority"),
        (lambda site: site.use(Newest()), "not an instance"),
    ],
)
def test_a_slip_is_not_taken_for_something_else(site, mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake(site)


def test_whole_scores_that_tie_are_warned_of(site):
    class Latest(slurmlab.Priority):
        def score(self, job, now):
            return job.submit_time

    with pytest.warns(slurmlab.SlurmlabWarning, match="only seven digits count"):
        site.use(Latest).run()
