#!/usr/bin/env python3
"""Times `explain` and `predict` on a listing of ub-hpc at which all of its 5,000 jobs have just been submitted.

Exits with 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import timed

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launcher", type=Path, default=ROOT / "slurmlab")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    options = parser.parse_args()
    site = options.shared / "data/ub-hpc"

    def call(*words: object) -> str:
        command = [str(options.launcher), *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    with tempfile.TemporaryDirectory() as folder:
        events, run, listing, queue = (Path(folder, name) for name in ("jobs.events", "run", "jobs.txt", "queue"))
        events.write_text(re.sub(r"-dt +[\d.]+", "-dt 0", (site / "job_traces/workload_5k.events").read_text()))
        call(
            "run",
            site,
            "--workload",
            events,
            "--set",
            "TimeStart=1740988800",
            "--set",
            "TimeStop=1740989400",
            "--out",
            run,
        )
        listing.write_text(call("scontrol", "--run", run, "show", "job"))
        timed("import, which predicts the whole queue", float("inf"), call, "import", listing, "--config", site,
              "--out", queue)
        pending = call("squeue", "--run", queue, "-h", "-t", "PD", "-S", "-p", "-o", "%i").split()
        print(f"{len(pending)} jobs are pending")
        met, slowest = [], 0.0
        for place, job in (("first", pending[0]), ("middle", pending[len(pending) // 2])):
            explain = ("explain", "--run", queue, job)
            met.append(timed(f"explain --no-prediction, the {place} job", 2, call, *explain, "--no-prediction")[1])
            met.append(timed(f"explain, the {place} job", 2, call, *explain)[1])
            slowest, quick = timed(f"predict --job, the {place} job", 3, call, "predict", "--run", queue, "--job", job)
            met.append(quick)
        met.append(timed("predict --all", 2 * min(3, slowest), call, "predict", "--run", queue, "--all")[1])
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
