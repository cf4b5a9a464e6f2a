#!/usr/bin/env python3
"""Times the Gymnasium environment under a policy that takes open actions at random. It needs the Python package."""

import argparse
import time

import numpy as np

import slurmlab


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", default="examples/policies")
    parser.add_argument("--workload")
    parser.add_argument("--episodes", type=int, default=200)
    options = parser.parse_args()

    env = slurmlab.SchedulingEnv(slurmlab.load(options.config, options.workload))
    random = np.random.default_rng(1)
    resets = []
    steps = 0
    stepping = 0.0
    for window in range(options.episodes):
        began = time.perf_counter()
        _, info = env.reset(seed=window)
        resets.append(time.perf_counter() - began)
        over = False
        began = time.perf_counter()
        while not over:
            open_actions = info["action_mask"].nonzero()[0]
            _, _, over, _, info = env.step(open_actions[int(random.random() * len(open_actions))])
            steps += 1
        stepping += time.perf_counter() - began
    print(f"{steps / stepping:,.0f} steps a second over {steps:,} steps")
    print(f"reset: median {1000 * np.median(resets):.1f} ms, 99% {1000 * np.percentile(resets, 99):.1f} ms")


if __name__ == "__main__":
    main()
