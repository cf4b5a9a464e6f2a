#!/usr/bin/env python3
"""Times the first figures of `serve` after a change, and its table and zoom on a history of a million jobs.

Exits with 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from timing import timed

ROOT = Path(__file__).resolve().parent.parent
BEGAN = 1_740_988_800
Api = Callable[..., Any]


@contextmanager
def serving(launcher: Path, *words: object) -> Iterator[Api]:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(launcher), "serve", *map(str, words), "--workspace", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            assert server.stdout
            base, token = server.stdout.readline().strip().split("?token=")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def api(path: str, body: object = None) -> Any:
                data = None if body is None else json.dumps(body).encode()
                headers = {"Authorization": f"token {token}"}
                request = urllib.request.Request(f"{base}api/{path}", data, headers, method="PUT" if data else "GET")
                with direct.open(request) as reply:
                    return json.load(reply)

            try:
                api("site")
                yield api
            finally:
                server.terminate()


def study(api: Api, path: str, body: object, key: str) -> None:
    api(path, body)
    while not (found := api(path)).get(key):
        if not found["running"]:
            sys.exit(found.get("error"))
        time.sleep(0.02)


def million(folder: Path) -> None:
    dice = random.Random(1)
    (folder / "slurm.conf").write_text("NodeName=n[1-500] CPUs=64\nPartitionName=all Nodes=ALL Default=YES\n")
    with (folder / "workload.sacct").open("w") as out:
        out.write("JobID|User|Partition|Submit|Start|End|State|AllocTRES|NodeList\n")
        for job in range(1, 1_000_001):
            start = BEGAN + 30 * job + dice.randrange(3600)
            times = f"{BEGAN + 30 * job}|{start}|{start + dice.randrange(7200)}"
            out.write(f"{job}|user{dice.randrange(500)}|all|{times}|COMPLETED|cpu=4,node=1|n{job % 500 + 1}\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launcher", type=Path, default=ROOT / "slurmlab")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    options = parser.parse_args()
    ub = options.shared / "data/ub-hpc"
    met = []
    sites: list[tuple[str, float, list[object]]] = [
        ("micro", 1, [ROOT / "examples/micro"]),
        ("the ub-hpc week", 3, [ub, "--workload", ub / "job_traces/workload_week.events"]),
    ]
    for name, most, site in sites:
        with serving(options.launcher, *site) as api:
            met.append(
                timed(
                    f"first figures, {name}",
                    most,
                    study,
                    api,
                    "variants/a",
                    {"changes": ["PriorityWeightAge=1"]},
                    "result",
                )[1]
            )
    with tempfile.TemporaryDirectory() as folder:
        million(Path(folder))
        with serving(options.launcher, folder) as api:
            study(api, "runs/_history", {}, "complete")
            timed("reading a million jobs, once", float("inf"), api, "runs/_history/jobs")
            asked = [
                "jobs?sort=-wait_s",
                "jobs?sort=-job_id&page=100",
                "jobs?search=user42&sort=user",
                "zoom",
                f"zoom?until={BEGAN + 86_400}",
            ]
            met += [timed(question, 0.3, api, f"runs/_history/{question}")[1] for question in asked]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
