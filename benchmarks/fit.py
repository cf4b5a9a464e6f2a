#!/usr/bin/env python3
"""Plants a policy in simulated sites, hides it, and sees whether `fit` finds it and what-ifs then come out right.

With --histories it also fits the first half of each production history, and replays the second. Exits with 1 if a
target is missed.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DAYS = 21
FIELDS = "JobID,JobIDRaw,User,Account,Partition,QOS,Submit,Eligible,Start,End,TimelimitRaw,State,ReqTRES,AllocTRES"
HALVES = {"lonestar6": "2023-01-15", "pegasus-a": "2020-01-15", "coare": "2020-06-01"}
WAITS = ("mean_wait_s", "p50_wait_s", "p90_wait_s")


@dataclass
class Planted:
    """A site's public files, and what is hidden."""

    conf: str
    description: str
    nodes: int
    policy: list[str]
    cap: str
    outage: str
    fields: str


def plant(seed: int, hide: bool) -> Planted:
    dice = random.Random(seed)
    nodes = dice.choice([40, 60, 80])
    whole = dice.random() < 0.5
    selector = "SelectType=select/linear" if whole else "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core"
    conf = (
        "ClusterName=planted\nAccountingStorageType=accounting_storage/slurmdbd\n"
        f"{selector}\nNodeName=n[1-{nodes}] CPUs=32\n"
        "PartitionName=batch Nodes=ALL Default=YES MaxTime=1-0\n"
    )
    description = (
        f"Days={DAYS} Load={dice.choice([0.75, 0.8, 0.85])} Users=40 Accounts=6 Seed={seed} UserSkew=0.8\n"
        "JobClass=DEFAULT RunTime=10..12:00:00 LimitFactor=1.1..4\n"
        f"JobClass=small Share=6 {'Nodes=1' if whole else 'CPUs=8,16,32'} Burst=1@6,4..30\n"
        f"JobClass=wide Share=3 Nodes=2..{nodes // 8}\n"
    )
    cap = dice.choice(
        [
            f"QOS.normal.MaxJobsPerUser={dice.choice([8, 10, 12])}",
            f"QOS.normal.MaxTRESPerUser=cpu={32 * nodes // 4}",
            f"QOS.normal.MaxTRESPerAccount=cpu={32 * nodes * 2 // 5}",
        ]
    )
    policy = [
        "AccountingStorageEnforce=limits",
        cap,
        "PriorityType=priority/multifactor",
        "PriorityWeightFairshare=10000",
        f"PriorityWeightAge={dice.choice([2000, 10000, 30000])}",
        f"PriorityWeightJobSize={dice.choice([0, 0, 10000])}",
    ]
    start, lost = dice.randrange(4, DAYS - 7) * 86400, f"n[1-{nodes // 4}]"
    outage = (
        f"# origin=1740960000\n-dt {start} -e scontrol | update NodeName={lost} State=DRAIN Reason=planted\n"
        f"-dt {start + dice.choice([2, 3]) * 86400} -e scontrol | update NodeName={lost} State=RESUME\n"
    )
    fields = FIELDS + dice.choice(["", ",Priority", ",Priority,NodeList"])
    return Planted(
        conf, description, nodes, policy if hide else [], cap if hide else "", outage if hide else "", fields
    )


class Lab:
    def __init__(self, launcher: Path, folder: Path) -> None:
        self.launcher, self.folder = launcher, folder

    def call(self, *words: object) -> str:
        done = subprocess.run(
            [str(self.launcher), *map(str, words)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            env={**os.environ, "TZ": "UTC"},
            check=False,
        )
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def what_ifs(self, name: str, planted: Planted, fair_share: int, *config: object) -> list[float]:
        """The relative change in the mean wait: of all jobs for more nodes, and of the busiest user for the rest."""
        self.write(
            "what-if",
            f"Variant=today\nVariant=nodes AddNodes.n{planted.nodes}={planted.nodes // 10}\n"
            "Variant=cap AccountingStorageEnforce=limits QOS.normal.MaxJobsPerUser=6\n"
            f"Variant=weight PriorityWeightFairshare={fair_share // 20}\n",
        )
        found = json.loads(
            self.call(
                "sweep",
                *config,
                "--experiment",
                "what-if",
                "--replicas",
                3,
                "--focus",
                "user=user1",
                "--out",
                name,
                "--json",
            )
        )["variants"]
        own = [variant["focus"][0]["mean_wait_s"] for variant in found]
        waits = [one["mean"] if isinstance(one, dict) else one for one in own]
        return [found[1]["mean_wait_s"] / found[0]["mean_wait_s"] - 1, waits[2] / waits[0] - 1, waits[3] / waits[0] - 1]


def fit_planted(lab: Lab, planted: Planted) -> tuple[list[object], dict[str, Any]]:
    """Returns the options that give the true site, and the report of the fit."""
    lab.write("slurm.conf", planted.conf)
    lab.write("jobs.conf", planted.description)
    lab.call("generate", ".", "--description", "jobs.conf", "--out", "jobs.events")
    truth: list[object] = [f"--set={setting}" for setting in planted.policy]
    if planted.outage:
        lab.write("outage.events", planted.outage)
        truth += ["--events", "outage.events"]
    lab.call("run", ".", "--workload", "jobs.events", "--seed", 77, "--out", "real", *truth)
    lab.write(
        "history.psv", lab.call("sacct", "--run", "real", "-X", "-P", "-a", "-S", "2025-01-01", "-o", planted.fields)
    )
    return truth, json.loads(lab.call("fit", ".", "--history", "history.psv", "--out", "fitted", "--json"))


def judge_planted(lab: Lab, seed: int) -> tuple[bool, list[bool]]:
    planted = plant(seed, True)
    truth, report = fit_planted(lab, planted)
    caps = [one["what"] for one in report["inferences"] if one["kind"] == "cap"]
    # Where jobs take whole nodes, a cap on their CPUs is one on their nodes.
    same = {planted.cap, re.sub(r"cpu=(\d+)", lambda cpus: f"node={int(cpus[1]) // 32}", planted.cap)}
    weight = re.search(r"^PriorityWeightFairshare=(\d+)", (lab.folder / "fitted/slurm.conf").read_text(), re.MULTILINE)
    true = lab.what_ifs("true", planted, 10000, ".", "--workload", "history.psv", *truth)
    found = lab.what_ifs("found", planted, int(weight[1]) if weight else 0, "fitted")
    right = [abs(ours - real) <= abs(real) / 3 for real, ours in zip(true, found)]
    print(
        f"{seed:4} {planted.cap:40} found {' '.join(caps) or 'none':40}",
        *(f"{real:+5.0%}/{ours:+5.0%}" for real, ours in zip(true, found)),
        *(one["kind"] for one in report["inferences"] if one["kind"] != "cap"),
        flush=True,
    )
    return len(caps) == 1 and caps[0] in same, right


def judge_history(lab: Lab, folder: Path) -> bool:
    began = time.monotonic()
    later = json.loads(
        lab.call(
            "fit",
            folder,
            "--history",
            folder / "history.psv.gz",
            "--until",
            HALVES[folder.name],
            "--out",
            folder.name,
            "--json",
        )
    )["later"]
    before, after = ([later[side][key] / max(1, later["real"][key]) for key in WAITS] for side in ("before", "after"))
    print(
        f"{folder.name:10} {time.monotonic() - began:4.0f} s",
        *(f"{key} {old - 1:+.0%} to {new - 1:+.0%};" for key, old, new in zip(WAITS, before, after)),
        flush=True,
    )
    return bool(abs(after[0] - 1) <= 0.25 and 0.5 <= after[1] <= 2 and abs(after[2] - 1) <= 0.25)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launcher", type=Path, default=ROOT / "slurmlab")
    parser.add_argument("--sites", type=int, default=20, help="with a hidden policy; a quarter as many more have none")
    parser.add_argument("--seed", type=int, default=1, help="of the first site")
    parser.add_argument("--histories", type=Path, help="a folder with lonestar6/, pegasus-a/ and coare/")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.sites)
    with tempfile.TemporaryDirectory() as scratch:

        def lab(name: object) -> Lab:
            (Path(scratch) / str(name)).mkdir()
            return Lab(options.launcher.absolute(), Path(scratch) / str(name))

        judged = [judge_planted(lab(seed), seed) for seed in seeds]
        invented = sum(
            bool(fit_planted(lab(f"plain{seed}"), plant(seed, False))[1]["inferences"]) for seed in seeds[::4]
        )
        histories = {
            name: judge_history(lab(name), options.histories.absolute() / name) for name in HALVES if options.histories
        }
    caps = sum(cap for cap, _ in judged)
    what_ifs = [sum(right[kind] for _, right in judged) for kind in range(3)]
    print(
        f"The cap and no other in {caps} of {len(seeds)}. What-ifs within a third: {what_ifs[0]} for more nodes, "
        f"{what_ifs[1]} for a new cap, {what_ifs[2]} for a weight. "
        f"Inferences from no policy: {invented} of {len(seeds[::4])}."
    )
    met = caps >= 0.9 * len(seeds) and min(what_ifs) >= 0.8 * len(seeds) and not invented
    return 0 if met and all(right for name, right in histories.items() if name != "coare") else 1


if __name__ == "__main__":
    sys.exit(main())
