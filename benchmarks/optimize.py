#!/usr/bin/env python3
"""Sets `optimize` against random search with the same settings and runs, and times default searches.

Both winners are judged afresh, on seeds that neither saw. Exits with 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
JUDGING = 12


def call(launcher: Path, *words: object) -> Any:
    done = subprocess.run([str(launcher), *map(str, words)], capture_output=True, text=True, check=False)
    if not done.stdout and done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout or "null")


def sweep(
    launcher: Path, site: list[object], variants: list[list[str]], replicas: int, seed: int, out: Path
) -> list[Any]:
    """Returns the variants' results, after today's."""
    lines = (f"Variant=v{place} {' '.join(changes)}" for place, changes in enumerate([[], *variants]))
    out.with_suffix(".txt").write_text("\n".join(lines))
    found = call(
        launcher,
        "sweep",
        *site,
        "--experiment",
        out.with_suffix(".txt"),
        "--replicas",
        replicas,
        "--seed",
        seed,
        "--out",
        out,
        "--json",
    )
    return list(found["variants"][1:])


def contest(launcher: Path, name: str, site: list[object], runs: int, seed: int, scratch: Path) -> float:
    """Returns by how much more optimize cut the wait than random search did."""
    ours = call(
        launcher,
        "optimize",
        *site,
        "--minimize",
        "mean_wait_s",
        "--runs",
        runs,
        "--seed",
        seed,
        "--json",
        "--out",
        scratch / f"{name}-search",
    )
    dice = random.Random(seed)
    drawn = [
        [word for one in ours["settings"] for word in (*one["needs"], f"{one['key']}={dice.choice(one['values'])}")]
        for _ in range(runs - 1)
    ]
    tried = zip(drawn, sweep(launcher, site, drawn, 1, seed, scratch / f"{name}-random"))
    theirs = min(
        (one for one in tried if not one[1]["error"] and not one[1]["lost_jobs"]), key=lambda one: one[1]["mean_wait_s"]
    )[0]
    judged = sweep(launcher, site, [ours["changes"], theirs], JUDGING, 5000, scratch / f"{name}-judged")
    gains = [one["headline"]["change"]["relative"] for one in judged]
    print(
        f"{name:16} optimize {gains[0]:+.1%} with {len(ours['changes'])} changes; random {gains[1]:+.1%} with "
        f"{len(ours['settings'])}",
        flush=True,
    )
    return float(gains[1] - gains[0])


def timed(launcher: Path, name: str, site: list[object], most: float, scratch: Path) -> bool:
    began = time.monotonic()
    found = call(launcher, "optimize", *site, "--minimize", "mean_wait_s", "--json", "--out", scratch / f"{name}-timed")
    seconds = time.monotonic() - began
    print(f"{name:16} {found['runs']} runs in {seconds:.0f} s (target: under {most:g})", flush=True)
    return seconds < most


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", default=["contest", "micro", "ub-hpc"], help="contest, micro or ub-hpc; by default all"
    )
    parser.add_argument("--launcher", type=Path, default=ROOT / "slurmlab")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--runs", type=int, default=200, help="for each side of a contest")
    parser.add_argument("--seeds", type=int, nargs="+", default=[2, 3, 4], help="one contest for each")
    options = parser.parse_args()
    examples, ub = ROOT / "examples", options.shared / "data/ub-hpc"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        study = examples / "best-settings"
        call(
            options.launcher,
            "generate",
            study,
            "--description",
            study / "description.conf",
            "--out",
            scratch / "jobs.events",
        )
        sites: dict[str, list[object]] = {
            "micro": [examples / "micro"],
            "site": [examples / "site"],
            "best-settings": [study, "--workload", scratch / "jobs.events"],
        }
        met = [
            sum(
                contest(options.launcher, f"{name}-{seed}", site, options.runs, seed, scratch) for seed in options.seeds
            )
            > 0
            for name, site in sites.items()
            if "contest" in options.parts
        ]
        if "micro" in options.parts:
            met.append(timed(options.launcher, "micro", sites["micro"], 60, scratch))
        if "ub-hpc" in options.parts:
            met.append(
                timed(
                    options.launcher, "ub-hpc", [ub, "--workload", ub / "job_traces/workload_5k.events"], 600, scratch
                )
            )
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
