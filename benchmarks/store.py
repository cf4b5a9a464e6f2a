#!/usr/bin/env python3
"""Measure the accounting store: importing a generated export, and one-hour queries by state.

Jobs arrive at a million a year, with log-normal waits and run times; one in 25 is suspended.
With --query-only the store is filled through its Java writer instead of an export, which is
the quick way to time the query at ten million jobs. Exits 1 if a target is missed.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]
FIRST_SUBMIT = 1_704_067_200
SECONDS_BETWEEN_JOBS = 31.536
STATES = ("R", "PD", "S")
HOURS = 9
FIELDS = (
    "JobID|JobIDRaw|Cluster|User|Group|Account|Partition|QOS|Reservation|Submit|Eligible|Start|End|ElapsedRaw|"
    "Suspended|TimelimitRaw|State|ExitCode|ReqCPUS|ReqNodes|ReqMem|ReqTRES|AllocTRES|NodeList|Priority|Flags|"
    "Reason|Constraints|JobName|SubmitLine"
)

IMPORT_S_PER_MILLION = 25
IMPORT_HEAP = "-Xmx512m"
PROCESS_S = 0.7
STATE_RATIO = 1.3
QUERY_MS = 20


@dataclass(frozen=True)
class Timing:
    wall_s: float
    cpu_s: float
    output: str


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(*command: str | Path, java_options: str = "") -> Timing:
    environment = os.environ | {"TZ": "UTC", "JAVA_OPTS": java_options}
    cpu, wall = children_cpu_s(), time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return Timing(time.perf_counter() - wall, children_cpu_s() - cpu, done.stdout)


def iso(epoch: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(epoch))


def export_row(job: int, rng: random.Random) -> str:
    submit = FIRST_SUBMIT + int(job * SECONDS_BETWEEN_JOBS)
    start = submit + min(604_000, int(rng.lognormvariate(6, 2)))
    elapsed = min(604_000, int(rng.lognormvariate(7, 2))) + 1
    suspended_minutes = rng.randrange(1, 60) if rng.randrange(25) == 0 else 0
    end = start + elapsed + 60 * suspended_minutes
    user, cpus = rng.randrange(500), 1 << rng.randrange(7)
    tres = f"billing={cpus},cpu={cpus},mem={4 * cpus}G,node=1"
    return (
        f"{job}|{job}|bench|user{user}|users|account{user % 50}|batch|normal||{iso(submit)}|{iso(submit)}|"
        f"{iso(start)}|{iso(end)}|{elapsed}|00:{suspended_minutes:02}:00|10080|COMPLETED|0:0|{cpus}|1|{4 * cpus}G|"
        f"{tres}|{tres}|n{rng.randrange(2000)}|{rng.randrange(10_000)}|SchedMain,StartReceived|None||"
        f"job{job % 2000}|sbatch -n {cpus} job{job % 2000}.sh\n"
    )


def write_export(path: Path, jobs: int) -> None:
    rng = random.Random(1)
    with path.open("w") as export:
        export.write(FIELDS + "\n")
        export.writelines(export_row(job, rng) for job in range(1, jobs + 1))


def report(holds: bool, figures: str) -> bool:
    print(f"{'ok  ' if holds else 'MISS'} {figures}", flush=True)
    return holds


def measure_import(export: Path, run: Path, jobs: int) -> bool:
    took = timed(ROOT / "slurmlab", "import", export, "--out", run, java_options=IMPORT_HEAP)
    megabytes = (run / "run.db").stat().st_size / 1e6
    return report(
        took.wall_s <= IMPORT_S_PER_MILLION * max(1, jobs / 1e6),
        f"import of {jobs} jobs with {IMPORT_HEAP}: {took.wall_s:.1f} s ({took.cpu_s:.1f} CPU s), {megabytes:.0f} MB",
    )


def measure_sacct(run: Path, jobs: int) -> bool:
    rng = random.Random(2)
    timings: dict[str, list[Timing]] = {state: [] for state in STATES}
    for _ in range(HOURS):
        start = FIRST_SUBMIT + rng.randrange(int(jobs * SECONDS_BETWEEN_JOBS))
        window = ("-S", iso(start), "-E", iso(start + 3600))
        for state in STATES:
            timings[state].append(timed(ROOT / "slurmlab", "sacct", "--run", run, "-X", "-n", "-s", state, *window))
    wall = {state: median(each.wall_s for each in timings[state]) for state in STATES}
    verdicts = [
        report(
            wall[state] < PROCESS_S and wall[state] <= STATE_RATIO * wall["R"],
            f"sacct -s {state}, whole process: {wall[state]:.2f} s"
            f" ({median(each.cpu_s for each in timings[state]):.2f} CPU s), {wall[state] / wall['R']:.2f} times R",
        )
        for state in STATES
    ]
    return all(verdicts)


def in_java(*arguments: str | Path) -> str:
    source = Path(__file__).with_name("StoreBenchmark.java")
    return timed("java", "-Xmx256m", "-cp", ROOT / "cli/target/lib/slurmlab.jar", source, *arguments).output


def measure_query(run: Path) -> bool:
    verdicts = [
        report(float(wall_ms) < QUERY_MS, f"query -s {state} alone: {wall_ms} ms ({cpu_ms} CPU ms), {rows} rows")
        for state, cpu_ms, wall_ms, rows in map(str.split, in_java("query", run).splitlines())
    ]
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1_000_000)
    parser.add_argument("--query-only", action="store_true", help="measure neither import nor whole processes")
    args = parser.parse_args()
    timed(ROOT / "slurmlab", "--version")  # builds, if need be
    with tempfile.TemporaryDirectory() as scratch:
        export, run = Path(scratch, "export.txt"), Path(scratch, "run")
        verdicts = []
        if args.query_only:
            print(f"     wrote {args.jobs} jobs in {in_java('fill', run, str(args.jobs)).strip()} CPU s", flush=True)
        else:
            write_export(export, args.jobs)
            verdicts += [measure_import(export, run, args.jobs), measure_sacct(run, args.jobs)]
        verdicts.append(measure_query(run))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
