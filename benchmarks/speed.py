#!/usr/bin/env python3
"""Measures whole runs of slurmlab, run.db included, and prints a Markdown table. Run it on an idle Linux machine.

Name suites or single cases; with none, it runs them all. Exits with 1 if a run fails or gives an unexpected result.
A missed target is only reported.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cases import CASES, ROOT, Bench, Case


@dataclass(frozen=True)
class Measure:
    cpu: float
    wall: float
    megabytes: int
    summary: dict[str, Any]


def measure(bench: Bench, case: Case, arguments: list[str]) -> Measure:
    command = [str(bench.launcher), "run", *arguments, "--json", "--force", "--out", str(bench.scratch / "run")]
    environment = {**os.environ, "JAVA_OPTS": f"-Xmx{case.heap} {os.environ.get('JAVA_OPTS', '')}"}
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        started = time.monotonic()
        process = subprocess.Popen(command, stdout=out, stderr=err, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - started
        out.seek(0)
        err.seek(0)
        if status:
            sys.exit(f"{case.name} failed:\n{err.read()}")
        return Measure(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss // 1024, json.load(out))


def report(case: Case, result: Measure) -> bool:
    """Prints a row, and says whether the result is the expected one."""
    jobs, wait = result.summary["jobs"], result.summary["mean_wait_s"]
    in_range = not case.mean_wait or case.mean_wait[0] <= wait <= case.mean_wait[1]
    expected = result.summary["rejected"] == 0 and in_range
    target = case.most_cpu_seconds
    verdict = "" if target is None else f"{target:g}, {'met' if result.cpu <= target else 'missed'}"
    cells = [case.name, f"{jobs:,}", f"{result.cpu:.1f}", verdict, f"{result.wall:.1f}", f"{jobs / result.cpu:,.0f}",
             f"{result.summary['makespan_s'] / result.cpu:,.0f}", case.heap, str(result.megabytes),
             f"{wait:,.0f}{'' if expected else ' UNEXPECTED'}"]
    print("| " + " | ".join(cells) + " |", flush=True)
    return bool(expected)


def main() -> int:
    suites = list(dict.fromkeys(case.suite for case in CASES))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(suites + [case.name for case in CASES]))
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="holds data/ and benchmarks/")
    parser.add_argument("--launcher", type=Path, default=ROOT / "slurmlab")
    parser.add_argument("--repeats", type=int, default=3,
                        help="of which the median counts; one if a run takes a minute")
    parser.add_argument("--scratch", type=Path, help="keep the generated workloads here")
    options = parser.parse_args()
    chosen = [case for case in CASES if not options.names or case.name in options.names or case.suite in options.names]
    if unknown := set(options.names) - set(suites) - {case.name for case in CASES}:
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    # Builds if need be, outside the timing.
    subprocess.run([str(options.launcher), "--version"], check=True, stdout=subprocess.DEVNULL)

    print("| Case | Jobs | CPU s | Target | Wall s | Jobs/s | × real time | Heap | Peak MB | Mean wait s |")
    print("| --- |" + " ---: |" * 9)
    sound = True
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.launcher, options.shared, options.scratch or Path(folder))
        bench.scratch.mkdir(parents=True, exist_ok=True)
        for case in chosen:
            arguments = case.arguments(bench)
            results = [measure(bench, case, arguments)]
            while len(results) < options.repeats and results[0].cpu < 60:
                results.append(measure(bench, case, arguments))
            sound &= report(case, sorted(results, key=lambda result: result.cpu)[len(results) // 2])
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
