"""The workloads whose speed is measured. Each case writes what it needs and returns the arguments of `slurmlab run`."""

from __future__ import annotations

import random
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable

ROOT = Path(__file__).resolve().parent.parent
MULTIFACTOR = """\
ClusterName=bench
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
PriorityType=priority/multifactor
AccountingStorageType=accounting_storage/slurmdbd
PriorityWeightFairshare=10000
PriorityWeightAge=1000
MaxJobCount=1000000
MaxArraySize=1000001
"""
BATCH = "PartitionName=batch Nodes=ALL Default=YES MaxTime=1-0\n"


@dataclass(frozen=True)
class Bench:
    """Where things are."""

    launcher: Path
    shared: Path
    scratch: Path

    def site(self, name: str, nodes: int, extra: str = BATCH) -> Path:
        folder = self.scratch / name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "slurm.conf").write_text(f"{MULTIFACTOR}NodeName=n[1-{nodes}] Sockets=2 CoresPerSocket=16\n{extra}")
        return folder

    def generate(self, site: Path, description: Path, name: str, *options: str) -> list[str]:
        workload, accounts = self.scratch / f"{name}.events.gz", self.scratch / f"{name}.accounts"
        if not workload.exists():
            command = [str(self.launcher), "generate", str(site), "--description", str(description), *options]
            subprocess.run([*command, "--out", str(workload), "--write-accounts", str(accounts)],
                           check=True, capture_output=True)
        return [str(site), "--workload", str(workload), "--accounts", str(accounts)]


@dataclass(frozen=True)
class Case:
    name: str
    suite: str
    arguments: Callable[[Bench], list[str]]
    heap: str = "256m"
    most_cpu_seconds: float | None = None
    # The range within which the mean wait shows that the run did the expected work.
    mean_wait: tuple[float, float] | None = None


def real(site: str, workload: str, *settings: str) -> Callable[[Bench], list[str]]:
    overrides = [word for setting in ("SlurmVersion=22.05", *settings) for word in ("--set", setting)]
    return lambda bench: [str(bench.shared / site), "--workload", str(bench.shared / workload), *overrides]


def large(description: str, *options: str, release: str = "22.05") -> Callable[[Bench], list[str]]:
    site, name = ROOT / "examples/large", "".join([description, *options])
    return lambda bench: [*bench.generate(site, site / f"{description}.conf", name, *options),
                          "--set", f"SlurmVersion={release}"]


def growth(jobs: int, nodes: int, users: int) -> Callable[[Bench], list[str]]:
    def arguments(bench: Bench) -> list[str]:
        name = f"growth-{jobs}-{nodes}-{users}"
        site = bench.site(name, nodes)
        (site / "mix.conf").write_text(
            f"Jobs={jobs} Load=0.85 Users={users} Accounts={users // 5}\n"
            "JobClass=small Share=3 CPUs=1..32 RunTime=1..8:00:00\n"
            f"JobClass=parallel Share=1 Nodes=1..{nodes // 10} RunTime=1..8:00:00\n")
        return bench.generate(site, site / "mix.conf", name)

    return arguments


def events(site: Path, jobs: Iterable[tuple[int, int, int, str]]) -> list[str]:
    """Writes jobs given as submit time, user, run time and sbatch's options."""
    with open(site / "workload.events", "w") as out:
        for time, user, seconds, options in jobs:
            out.write(f"-dt {time} -e submit_batch_job | --uid=u{user} -sim-walltime {seconds} {options}\n")
    return [str(site)]


def deep_queue(bench: Bench) -> list[str]:
    dice = random.Random(1)
    return events(bench.site("deep-queue", 1000), (
        (i // 200, dice.randrange(200), dice.randrange(60, 3600), f"-t 60 -n {2 ** dice.randrange(7)}")
        for i in range(200_000)))


def array(bench: Bench) -> list[str]:
    return events(bench.site("array", 100), [(0, 0, 600, "-t 20 -n 1 --array=1-100000")])


def idle(bench: Bench) -> list[str]:
    month = 30 * 86400
    return events(bench.site("idle", 1000), ((i // 500 * 4 * month + i, i, 600, "-t 20 -n 8") for i in range(2000)))


def preemption(bench: Bench) -> list[str]:
    dice = random.Random(1)
    site = bench.site("preemption", 200, (
        "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\n" + BATCH
        + "PartitionName=urgent Nodes=ALL PriorityTier=2 PreemptMode=OFF\n"))
    return events(site, (
        (4 * i, dice.randrange(100), dice.randrange(60, 1800),
         f"-t 30 -p urgent -N {dice.randrange(1, 30)} --exclusive" if i % 50 == 0
         else f"-t 30 -n {dice.randrange(1, 33)}")
        for i in range(50_000)))


def reservations(count: int) -> Callable[[Bench], list[str]]:
    """One-node reservations that together take the same node time, however many they are."""
    def arguments(bench: Bench) -> list[str]:
        site = bench.site(f"reservations-{count}", 100)
        lengths = ((i, 60 + i * 7919 % 7140) for i in range(2000))
        events(site, ((45 * i, i % 50, run, f"-t {run // 30 + 1} -n {(2, 8, 32, 96)[i % 4]}") for i, run in lengths))
        gap = 120_000 / count
        with open(site / "workload.events", "a") as out:
            for i in range(count):
                out.write(f"-dt 0 -e scontrol | create reservation ReservationName=r{i} StartTime=now+{int(i * gap)}"
                          f" Duration={max(1, int(gap / 12))} Nodes=n{i % 100 + 1} Users=root\n")
        return [str(site)]

    return arguments


def singletons(jobs: int) -> Callable[[Bench], list[str]]:
    return lambda bench: events(bench.site(f"singletons-{jobs}", 100), [(0, 0, 60, "-t 5 -J s -d singleton")] * jobs)


KTH = ("benchmarks/kth", "data/swf/KTH-SP2-1996-2.1-cln.swf.gz")
CURIE = ("benchmarks/curie", "data/swf/CEA-Curie-2011-2.1-cln.swf.gz")
CURIE_MEMORY = ("SelectTypeParameters=CR_Core_Memory", "DefMemPerCPU=4000", "NodeName.n[0001-5832].RealMemory=64000")
CASES = [
    Case("micro", "real", lambda bench: [str(ROOT / "examples/micro")]),
    Case("kth", "real", real(*KTH), most_cpu_seconds=3, mean_wait=(7900, 8800)),
    Case("kth-builtin", "real", real(*KTH, "SchedulerType=sched/builtin"), mean_wait=(350_238, 357_314)),
    Case("ub-hpc", "real", real("data/ub-hpc", "data/ub-hpc/job_traces/workload_week.events"),
         most_cpu_seconds=5, mean_wait=(37_000, 41_000)),
    Case("curie", "real", real(*CURIE), most_cpu_seconds=15),
    Case("curie-memory", "real", real(*CURIE, *CURIE_MEMORY), most_cpu_seconds=30),
    Case("base", "growth", growth(30_000, 200, 50)),
    Case("jobs-x10", "growth", growth(300_000, 200, 50)),
    Case("nodes-x10", "growth", growth(30_000, 2000, 50)),
    Case("users-x10", "growth", growth(30_000, 200, 500)),
    Case("reservations", "growth", reservations(100)),
    Case("reservations-x10", "growth", reservations(1000)),
    Case("singletons", "growth", singletons(5000)),
    Case("singletons-x10", "growth", singletons(50_000)),
    Case("deep-queue", "shapes", deep_queue, heap="1g"),
    Case("flood", "shapes", large("flood", release="26.05"), heap="1g"),
    Case("array", "shapes", array),
    Case("idle", "shapes", idle),
    Case("preemption", "shapes", preemption),
    Case("week", "large", large("year", "--days", "7"), heap="1g"),
    Case("week-26.05", "large", large("year", "--days", "7", release="26.05"), heap="1g"),
    Case("year", "large", large("year"), heap="1g", most_cpu_seconds=600),
]
