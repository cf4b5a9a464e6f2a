"""Runs and sweeps, through the command line's own code."""

import json
import os
import sqlite3
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from slurmlab._java import SlurmlabError, embedded, warn
from slurmlab.policies import Bridge, Policy

T = TypeVar("T")
File = str | os.PathLike[str]
Changes = Mapping[str, object]


@dataclass(frozen=True)
class Run:
    summary: dict[str, Any]
    """What `slurmlab run --json` prints."""

    jobs: pd.DataFrame
    """The view `jobs` of run.db, with a column for each of a listener plugin's."""

    def by(self, dimension: str) -> pd.DataFrame:
        """Every metric by user, account, partition, qos and so on."""
        if f"by_{dimension}" not in self.summary:
            known = ", ".join(key.removeprefix("by_") for key in self.summary if key.startswith("by_"))
            raise SlurmlabError(f"there is no dimension '{dimension}'\n  use one of: {known}")
        return pd.DataFrame(self.summary[f"by_{dimension}"]).set_index("name")


@dataclass(frozen=True)
class Sweep:
    summary: dict[str, Any]
    """What `slurmlab sweep --json` prints."""

    variants: pd.DataFrame
    """Each variant's means, and its change in the headline metric."""

    runs: pd.DataFrame
    groups: pd.DataFrame
    """Who gains and who loses."""


@dataclass(frozen=True)
class Site:
    """A configuration and its workload. Make one with `load`."""

    arguments: tuple[str, ...]
    policies: tuple[Policy, ...] = ()

    def set(self, changes: Changes) -> "Site":
        """With changes as for `--set`, such as {"PriorityWeightAge": 1000}."""
        words = tuple(f"--set={key}={value}" for key, value in changes.items())
        return replace(self, arguments=self.arguments + words)

    def use(self, *policies: Policy) -> "Site":
        """Under a Scheduler or a Priority, or both. Give the classes."""
        lines = dict(map(Bridge.setting, policies))
        if len(lines) < len(policies):
            raise ValueError("a site has one scheduler and one priority; compare several with sweep(policies=...)")
        return self._offer(policies).set(lines)

    def run(self, seed: int = 1, out: File | None = None) -> Run:
        """Simulates it once. With `out` the run is kept, for sacct, report and the rest."""
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(out or Path(scratch) / "run")
            summary = self._execute("run", f"--seed={seed}", f"--out={folder}")
            with closing(sqlite3.connect((folder / "run.db").resolve().as_uri() + "?mode=ro", uri=True)) as database:
                jobs = pd.read_sql("SELECT * FROM jobs", database)
        further = pd.DataFrame([json.loads(text) for text in jobs["columns"].fillna("{}")], index=jobs.index)
        return Run(summary, jobs.join(further.filter(like=".").astype(float)))

    def sweep(
        self,
        vary: Mapping[str, Sequence[object]] | None = None,
        policies: Sequence[Policy] = (),
        replicas: int | None = None,
        metric: str | None = None,
        out: File | None = None,
        options: Sequence[str] = (),
    ) -> Sweep:
        """Compares every combination of the values and policies with the site. `options` are further flags."""
        axes = {key: _listed(key, values) for key, values in (vary or {}).items()}
        lines = [Bridge.setting(policy) for policy in _listed("policies", policies)]
        if len(dict(lines)) > 1:
            raise ValueError("sweep schedulers or priorities, not both at once; use() fixes the other")
        for key, name in lines:
            axes.setdefault(key, []).append(name)
        words = [f"--vary={key}={','.join(map(str, values))}" for key, values in axes.items()]
        flags = _listed("options", options)
        given = {"replicas": replicas, "metric": metric}
        words += [f"--{key}={value}" for key, value in given.items() if value is not None]
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(out or Path(scratch) / "sweep")
            summary = self._offer(policies)._execute("sweep", *words, *flags, f"--out={folder}")
            return Sweep(summary, *(_table(folder / f"{name}.csv") for name in ("variants", "runs", "groups")))

    def _offer(self, policies: Iterable[Policy]) -> "Site":
        by_name = {Bridge.setting(policy): policy for policy in (*self.policies, *policies)}
        return replace(self, policies=tuple(by_name.values()))

    def _execute(self, command: str, *words: str) -> dict[str, Any]:
        bridge = Bridge()
        plugins = [bridge.plugin(policy) for policy in self.policies]
        result = embedded().execute([command, *self.arguments, *words, "--json"], plugins)
        if bridge.failures:
            raise bridge.failures[0]
        if result.exit() != 0:
            raise SlurmlabError(result.err().rstrip())
        warn(result.err())
        return dict(json.loads(result.out()))


def _listed(name: str, values: Iterable[T]) -> list[T]:
    """A string would otherwise be taken letter by letter."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"{name} needs a list, such as [{values!r}]")
    return list(values)


def _table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, float_precision="round_trip", keep_default_na=False, na_values=[""], dtype={"name": str})


def load(
    config: File,
    workload: File | None = None,
    accounts: Iterable[File] = (),
    plugin_dirs: Iterable[File] = (),
    options: Sequence[str] = (),
) -> Site:
    """Names a site as CONFIG, `--workload`, `--accounts` and `--plugin-dir` do. Each run reads its files."""
    files = [("workload", workload)] if workload else []
    files += [("accounts", file) for file in _listed("accounts", accounts)]
    files += [("plugin-dir", folder) for folder in _listed("plugin_dirs", plugin_dirs)]
    flags = [f"--{key}={os.fspath(file)}" for key, file in files]
    return Site((os.fspath(config), *flags, *_listed("options", options)))
