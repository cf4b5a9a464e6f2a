#!/usr/bin/env python3
"""Times slurmlab and other simulators on the KTH log, in CPU seconds (user + system) of the whole process.

The peers are optional, and run unchanged from the folders given: pyss (simulation/pyss/src of jad-darrous/predictsim
at 174c453) with its EASY scheduler, and FastSim (HewlettPackard/FastSim at 190f702) with its backfill. The mean waits
show that each scheduled the log. FastSim drops the few jobs that had ended before the cluster first filled.
Exits 1 if a target is missed.
"""

import argparse
import gzip
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from store import ROOT, iso, report, timed

LOG = "data/swf/KTH-SP2-1996-2.1-cln.swf.gz"
CONFIG = "benchmarks/kth"
LOG_START = 843_480_031
NODES = 100

MOST_CPU_S = 3
TIMES_FASTSIM = 200

PYSS_CONFIG = f"""scheduler = {{"name": "easy_backfill_scheduler"}}
num_processors = {NODES}
stats = False
"""

FASTSIM_JOB_FIELDS = (
    "JobID|User|Submit|Start|End|Timelimit|AllocNodes|ReqNodes|ReqCPUS|"
    "Account|Group|Partition|QOS|State|Reason|JobName|SubmitLine|Elapsed|ReqMem|ConsumedEnergyRaw\n"
)
FASTSIM_QOS = (
    "Name|Priority|GrpTRES|GrpJobs|GrpSubmit|MaxTRESPU|MaxJobsPU|MaxJobs|MaxSubmitPU|MaxSubmit\nnormal|0||||||||\n"
)
# FastSim cannot read an empty list of events, so this one names a node that the cluster does not have.
FASTSIM_EVENTS = f"NodeName|TimeStart|TimeEnd|State|Reason\nabsent|{iso(0)}|{iso(1)}|DOWN|none\n"
# Its own main.py leaves the first and last two days out of the mean wait, so this calls the entry point that it uses.
FASTSIM_MAIN = """
import sys
sys.path.insert(0, sys.argv[1])
from controller import Controller
controller = Controller(sys.argv[2])
controller.run_sim()
waits = [(job.start - job.submit).total_seconds() for job in controller.job_history]
print(len(waits), sum(waits) / len(waits))
"""


@dataclass(frozen=True)
class Job:
    number: int
    submit: int
    wait: int
    run: int
    nodes: int
    limit: int
    user: int


@dataclass(frozen=True)
class Result:
    name: str
    jobs: int
    cpu_s: float
    mean_wait_s: float

    @property
    def jobs_per_s(self) -> float:
        return self.jobs / self.cpu_s


def is_job(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(";")


def parse_job(line: str) -> Job:
    cells = line.split()
    number, submit, wait, run, allocated, requested, limit, user = (int(cells[at]) for at in (0, 1, 2, 3, 4, 7, 8, 11))
    return Job(number, submit, wait, run, requested if requested > 0 else max(1, allocated), limit, user)


def read_jobs(swf: Path) -> list[Job]:
    return [parse_job(line) for line in swf.read_text().splitlines() if is_job(line)]


def write_log(source: Path, target: Path, jobs: int | None = None) -> Path:
    """Unpacks the log, or its first jobs."""
    lines = gzip.decompress(source.read_bytes()).decode().splitlines(keepends=True)
    header = [line for line in lines if not is_job(line)]
    target.write_text("".join(header + list(filter(is_job, lines))[:jobs]))
    return target


def repeated(repeats: int, *command: str | Path) -> tuple[float, str]:
    """Returns the median CPU seconds of a command, and its last output."""
    timings = [timed(*command) for _ in range(repeats)]
    return median(each.cpu_s for each in timings), timings[-1].output


def run_slurmlab(args: argparse.Namespace, log: Path, scratch: Path) -> Result:
    cpu_s, output = repeated(
        args.repeats, args.slurmlab, "run", args.shared / CONFIG, "--workload", log, "--set", "SlurmVersion=22.05",
        "--out", scratch / "run", "--force", "--json",
    )
    summary = json.loads(output)
    return Result("slurmlab, backfill", summary["started"], cpu_s, summary["mean_wait_s"])


def run_pyss(args: argparse.Namespace, log: Path, scratch: Path) -> Result:
    config, schedule = scratch / "easy.py", scratch / "pyss.swf"
    config.write_text(PYSS_CONFIG)
    # -O turns its assertions off, which is its fastest way to run.
    cpu_s, _ = repeated(args.repeats, args.pyss_python, "-O", args.pyss / "run_simulator.py", log, config, schedule)
    waits = [job.wait for job in read_jobs(schedule)]
    return Result("pyss, EASY", len(waits), cpu_s, sum(waits) / len(waits))


def fastsim_row(job: Job) -> str:
    submit = LOG_START + job.submit
    start = submit + job.wait
    # As in pyss, a job runs for at least a second and ends at its limit.
    end = start + max(1, min(job.run, job.limit))
    limit = f"{job.limit // 3600}:{job.limit // 60 % 60:02}:{job.limit % 60:02}"
    return (
        f"{job.number}|u{job.user}|{iso(submit)}|{iso(start)}|{iso(end)}|{limit}|{job.nodes}|{job.nodes}|{job.nodes}|"
        "kth|kth|batch|normal|COMPLETED|None|job|sbatch job.sh|||\n"
    )


def write_fastsim_input(jobs: list[Job], slurm_conf: str, scratch: Path) -> Path:
    users = "".join(f"u{user}|kth||||\n" for user in sorted({job.user for job in jobs}))
    files = {
        "slurm_conf": slurm_conf.replace("Nodes=ALL", f"Nodes=n[001-{NODES}]"),
        "job_dump": FASTSIM_JOB_FIELDS + "".join(map(fastsim_row, jobs)),
        "assocs_dump": "User|Account|ParentName|Partition|MaxJobs|MaxSubmit\n|kth|root|||\n" + users,
        "qos_dump": FASTSIM_QOS,
        "node_events_dump": FASTSIM_EVENTS,
        "resv_dump": "RESV_NAME|STATE|START_TIME|END_TIME|NODELIST\n",
    }
    for name, text in files.items():
        (scratch / name).write_text(text)
    settings = {"considered_partitions": ["batch"], "hpe_restrictlong_sliding_reservations": ""}
    config = scratch / "fastsim.yaml"
    config.write_text(json.dumps({name: str(scratch / name) for name in files} | settings))  # JSON is YAML
    return config


def run_fastsim(args: argparse.Namespace, log: Path, scratch: Path) -> Result:
    config = write_fastsim_input(read_jobs(log), (args.shared / CONFIG / "slurm.conf").read_text(), scratch)
    # It breaks ties by hash, and NumPy's idle threads would count as its work.
    environment = ("env", "PYTHONHASHSEED=0", "OPENBLAS_NUM_THREADS=1")
    took = timed(*environment, args.fastsim_python, "-c", FASTSIM_MAIN, args.fastsim / "scheduler", config)
    jobs, mean_wait_s = took.output.splitlines()[-1].split()
    return Result("FastSim, backfill", int(jobs), took.cpu_s, float(mean_wait_s))


def show(result: Result, ours: Result) -> Result:
    print(
        f"{result.name:20}{result.jobs:7}{result.cpu_s:9.2f}{result.jobs_per_s:10.1f}{result.mean_wait_s:13.0f}"
        f"{ours.jobs_per_s / result.jobs_per_s:16.2f}",
        flush=True,
    )
    return result


def measure(args: argparse.Namespace, scratch: Path) -> bool:
    source = args.shared / LOG
    print(f"{'':20}{'jobs':>7}{'CPU s':>9}{'jobs/s':>10}{'mean wait s':>13}{'first row/this':>16}")
    ours = run_slurmlab(args, source, scratch)
    show(ours, ours)
    targets = [(ours.cpu_s <= MOST_CPU_S, f"{ours.cpu_s:.2f} CPU s (target: {MOST_CPU_S})")]
    if args.pyss:
        pyss = show(run_pyss(args, write_log(source, scratch / "all.swf"), scratch), ours)
        share = ours.cpu_s / pyss.cpu_s
        targets.append((share < 1, f"{share:.2f} times pyss's CPU seconds (target: under 1)"))
    if args.fastsim:
        first = write_log(source, scratch / "first.swf", args.fastsim_jobs)
        alike = show(run_slurmlab(args, first, scratch), ours)
        fastsim = show(run_fastsim(args, first, scratch), ours)
        times = ours.jobs_per_s / fastsim.jobs_per_s
        targets.append((
            times >= TIMES_FASTSIM,
            f"{times:.0f} times FastSim's jobs a second (target: {TIMES_FASTSIM});"
            f" {fastsim.cpu_s / alike.cpu_s:.1f} times on those first jobs alone",
        ))
    return all([report(holds, figures) for holds, figures in targets])


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help=f"holds {CONFIG} and {LOG}")
    parser.add_argument("--slurmlab", default=str(ROOT / "slurmlab"), metavar="PATH", help="the launcher")
    parser.add_argument("--pyss", type=Path, metavar="DIR", help="holds run_simulator.py")
    parser.add_argument("--pyss-python", default="python2.7", metavar="EXE")
    parser.add_argument("--fastsim", type=Path, metavar="DIR", help="holds scheduler/controller.py")
    parser.add_argument("--fastsim-python", default=sys.executable, metavar="EXE", help="has pandas, PyYAML and dill")
    parser.add_argument("--fastsim-jobs", type=int, default=5000, help="how many of the first jobs FastSim gets")
    parser.add_argument("--repeats", type=int, default=3, help="runs of which the median counts; FastSim runs once")
    args = parser.parse_args()
    if min(args.repeats, args.fastsim_jobs) < 1:
        parser.error("--repeats and --fastsim-jobs must be at least 1")
    needed = ((args.shared, LOG), (args.pyss, "run_simulator.py"), (args.fastsim, "scheduler/controller.py"))
    for folder, file in needed:
        if folder and not (folder / file).is_file():
            parser.error(f"{folder} has no {file}")
    return args


def main() -> int:
    args = arguments()
    timed(args.slurmlab, "--version")  # builds, if need be
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if measure(args, Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
