#!/usr/bin/env python3
"""Times a sweep of 40 runs, and the speed-up of two cores over one. Run it on an idle Linux machine.

The first needs the University at Buffalo micro cluster (slurm_sim_tools v1.2, tutorials/micro_cluster): a folder with
etc/ and test_ref.trace. Exits with 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_SECONDS = 15.0
LEAST_SPEED_UP = 1.7


def sweep(launcher: Path, micro: Path, replicas: int, cores: list[int]) -> tuple[float, float]:
    """Returns the wall and CPU seconds of a sweep of two variants that is confined to some cores."""
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "taskset", "--cpu-list", ",".join(map(str, cores)), str(launcher), "sweep", str(micro),
            "--workload", str(micro / "test_ref.trace"), "--vary", "SchedulerParameters.bf_max_job_user=20,3",
            "--replicas", str(replicas), "--out", f"{folder}/sweep",
        ]
        before, started = os.times(), time.monotonic()
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        wall, after = time.monotonic() - started, os.times()
    if result.returncode:
        sys.exit(result.stderr)
    return wall, after.children_user + after.children_system - before.children_user - before.children_system


def median_wall(options: argparse.Namespace, replicas: int, cores: list[int]) -> float:
    samples = [sweep(options.launcher, options.micro, replicas, cores) for _ in range(options.repeats)]
    wall, cpu = (statistics.median(column) for column in zip(*samples))
    print(f"{2 * replicas:4} runs on {len(cores)} core(s): {wall:6.2f} s wall, {cpu:6.2f} s CPU", flush=True)
    return float(wall)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--micro", type=Path, default=ROOT.parent / "shared/data/ub-micro-v1")
    parser.add_argument("--launcher", type=Path, default=ROOT / "slurmlab")
    parser.add_argument("--repeats", type=int, default=3, help="measurements of which the median counts")
    parser.add_argument("--replicas", type=int, default=100, help="replicas of the longer sweep")
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        parser.error("this needs two cores")
    # Builds if need be, outside the timing.
    subprocess.run([str(options.launcher), "--version"], check=True)

    forty = median_wall(options, 20, cores)
    short = median_wall(options, 20, cores[:1]) / forty
    long = median_wall(options, options.replicas, cores[:1]) / median_wall(options, options.replicas, cores)
    print(f"40 runs: {forty:.2f} s (target: under {MOST_SECONDS:g})")
    print(f"speed-up: {short:.2f} for 40 runs, {long:.2f} for {2 * options.replicas} (target: {LEAST_SPEED_UP:g})")
    return 0 if forty < MOST_SECONDS and long >= LEAST_SPEED_UP else 1


if __name__ == "__main__":
    sys.exit(main())
