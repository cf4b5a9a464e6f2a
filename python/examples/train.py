"""Trains a linear policy by the cross-entropy method, and compares it with three classics on unseen windows.

    python train.py [CONFIG] [--workload FILE]

It learns from the first two thirds of the workload, and is judged on the last third.
"""

import argparse
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import slurmlab

Weights = NDArray[np.float64]


def play(env: slurmlab.SchedulingEnv, weights: Weights, window: int) -> dict[str, Any]:
    """Starts the job with the best score. It waits instead if the last weight is better still."""
    observation, info = env.reset(seed=window)
    while True:
        scores = np.append(observation @ weights[:-1], weights[-1])
        action = np.where(info["action_mask"], scores, -np.inf).argmax()
        observation, _, over, _, info = env.step(action)
        if over:
            return dict(info["summary"])


def train(env: slurmlab.SchedulingEnv, rounds: int, population: int = 32, windows: int = 8) -> Weights:
    random = np.random.default_rng(1)
    mean = np.zeros(len(env.features) + 1)
    spread = np.ones_like(mean)
    for number in range(rounds):
        seeds = range(number * windows, (number + 1) * windows)
        trials = random.normal(mean, spread, (population, len(mean)))
        waits = [np.mean([play(env, weights, seed)["mean_wait_s"] for seed in seeds]) for weights in trials]
        best = trials[np.argsort(waits)[: population // 4]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.05
    return mean


class ShortestFirst(slurmlab.Priority):
    changes_with_time = False

    def score(self, job: slurmlab.Job, now: int) -> float:
        return -job.time_limit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("config", nargs="?", default="examples/policies")
    parser.add_argument("--workload")
    parser.add_argument("--rounds", type=int, default=20, help="of training")
    parser.add_argument("--windows", type=int, default=100, help="to judge on")
    options = parser.parse_args()

    site = slurmlab.load(options.config, options.workload).set({"Textbook": "yes", "PriorityType": "priority/basic"})
    weights = train(slurmlab.SchedulingEnv(site, part=(0, 2 / 3)), options.rounds)

    def unseen(variant: slurmlab.Site) -> slurmlab.SchedulingEnv:
        return slurmlab.SchedulingEnv(variant, part=(2 / 3, 1))

    env = unseen(site)
    in_order = site.set({"SchedulerType": "sched/builtin"})
    policies: dict[str, Callable[[int], dict[str, Any]]] = {
        "FCFS": unseen(in_order).baseline,
        "shortest first": unseen(in_order.use(ShortestFirst)).baseline,
        "backfill": unseen(site.set({"SchedulerType": "sched/backfill"})).baseline,
        "learned": lambda window: play(env, weights, window),
    }
    metrics = ["mean_wait_s", "max_wait_s", "mean_bounded_slowdown"]
    table = {
        name: pd.DataFrame([policy(window) for window in range(options.windows)])[metrics].mean()
        for name, policy in policies.items()
    }
    print(pd.DataFrame(table).T.round(1))
    print("\nweights:", {name: round(float(w), 2) for name, w in zip([*env.features, "idle"], weights, strict=True)})


if __name__ == "__main__":
    main()
