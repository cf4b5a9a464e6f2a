#!/usr/bin/env python3
"""Counts how many of 100 changes that should do nothing a sweep calls real, or names a gainer or a loser for.

Each change is a sweep of its own, with its own seeds. It needs the folder of shared data, for ub-hpc and KTH. Exits
with 1 if more than 8 are false, or if bf_max_job_user=3 on micro is missed. A folder given with --keep is used again.
"""

from __future__ import annotations

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MOST_FALSE = 8
PARAMETER = "SchedulerParameters."
ANYWHERE = ["Load=1.001", "Load=0.999", PARAMETER + "sched_interval=61", PARAMETER + "sched_interval=59",
            PARAMETER + "bf_resolution=61", "KillWait=31"]
EVERY_30_S = [PARAMETER + "bf_interval=31", PARAMETER + "bf_interval=29"]


def placebos(shared: Path) -> list[tuple[str, list[str], str]]:
    """The name of a site, its arguments and a change."""
    ub = shared / "data/ub-hpc"
    sites = [
        ("micro", 40, [str(ROOT / "examples/micro")],
         [*EVERY_30_S, "PriorityWeightAge=10010", "PriorityWeightFairshare=9990"]),
        ("ub-hpc", 40, [str(ub / "etc"), "--workload", str(ub / "job_traces/workload_5k.events")],
         [PARAMETER + "bf_interval=121", PARAMETER + "bf_interval=119", "PriorityWeightAge=70010",
          "PriorityWeightFairshare=119990"]),
        ("kth", 20, [str(shared / "benchmarks/kth"), "--workload",
                     str(shared / "data/swf/KTH-SP2-1996-2.1-cln.swf.gz")],
         [*EVERY_30_S, PARAMETER + "bf_window=4321", PARAMETER + "bf_window=4319"]),
    ]
    return [(name, arguments, change)
            for name, count, arguments, own in sites
            for change in itertools.islice(itertools.cycle(own + ANYWHERE), count)]


def sweep(options: argparse.Namespace, folder: Path, arguments: list[str], change: str, seed: int) -> dict[str, Any]:
    """Returns the changed variant."""
    command = [str(options.launcher), "sweep", *arguments, "--vary", change, "--seed", str(seed),
               "--replicas", str(options.replicas), "--out", str(folder), "--json"]
    variant: dict[str, Any] = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["variants"][1]
    return variant


def measure(options: argparse.Namespace, scratch: Path) -> bool:
    false = 0
    for index, (site, arguments, change) in enumerate(placebos(options.shared)):
        variant = sweep(options, scratch / f"{site}-{index}", arguments, change, 1000 * index + options.seed)
        named = [f"{group['by']} {group['name']}" for group in variant["gains"] + variant["loses"]]
        wrong = variant["verdict"] in ("lower", "higher", "loses_work") or bool(named)
        false += wrong
        print(f"{site:7} {change:45} {variant['verdict']:13} {'FALSE' if wrong else ''} {', '.join(named)}", flush=True)
    real = sweep(options, scratch / "real", [str(ROOT / "examples/micro")], PARAMETER + "bf_max_job_user=3", 1)
    print(f"{false} of 100 placebos are false with {options.replicas} replicas; bf_max_job_user=3 is {real['verdict']}")
    return false <= MOST_FALSE and real["verdict"] == "higher"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="the folder of shared data")
    parser.add_argument("--launcher", type=Path, default=ROOT / "slurmlab")
    parser.add_argument("--replicas", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1, help="the first seed of the first sweep")
    parser.add_argument("--keep", type=Path, help="keep the sweeps in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if measure(options, options.keep or Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
