"""A Gymnasium environment in which the agent is the scheduler."""

import json
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from slurmlab._java import embedded, java, plain_errors, warn
from slurmlab.policies import Bridge
from slurmlab.site import File, Site, load

Observation = NDArray[np.float32]


class SchedulingEnv(gymnasium.Env[Observation, np.int64]):
    """The run pauses whenever some job could start under the site's limits.

    An observation has a row of `features` for each slot of the queue. Action i starts the job in slot i, and action
    `slots` waits for the next event. An episode's rewards add up to minus its hours of waiting, over `jobs`.
    """

    def __init__(
        self,
        site: Site | File = "examples/micro",
        jobs: int = 256,
        slots: int = 32,
        part: tuple[float, float] = (0, 1),
    ) -> None:
        """An episode is `jobs` consecutive jobs, drawn from between two shares of the workload, on the empty site."""
        site = site if isinstance(site, Site) else load(site)
        self._bridge = Bridge()
        plugins = [self._bridge.plugin(policy) for policy in site.policies]
        said = java("java.io.StringWriter")()
        with plain_errors():
            self._episodes = embedded().episodes(site.arguments, plugins, jobs, *part, said)
        warn(said.toString())
        self.features: list[str] = list(java("dev.slurmlab.analysis.episode.Choices").FEATURES)
        self.slots = slots
        self._jobs = jobs
        self.observation_space = gymnasium.spaces.Box(0, 1, (slots, len(self.features)), np.float32)
        self.action_space = gymnasium.spaces.Discrete(slots + 1)
        self._episode: Any = None
        self._mask = np.zeros(slots + 1, np.int8)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """The window is that of `seed`, or else the next of a stream; `info["window"]` is the seed that repeats it."""
        super().reset(seed=seed)
        window = int(self.np_random.integers(2**62)) if seed is None else seed
        self.close()
        with plain_errors():
            self._episode = self._episodes.begin(window, self.slots)
        return self._observe(), {"action_mask": self._mask, "window": window}

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A masked action waits or, if nothing runs, starts the first job. The last `info` has the `summary`."""
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        if not 0 <= action <= self.slots:
            raise ValueError(f"the action {action} is not between 0 and {self.slots}")
        try:
            reward = float(self._episode.step(int(action))) / self._jobs
        except Exception as failure:
            with plain_errors():
                raise self._bridge.failures.pop() if self._bridge.failures else failure from None
        observation = self._observe()
        over = bool(self._episode.isOver())
        info: dict[str, Any] = {"action_mask": self._mask}
        if over:
            info["summary"] = json.loads(embedded().text(self._episode.summary()))
        return observation, reward, over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are open, as sb3-contrib's MaskablePPO asks."""
        return self._mask.astype(np.bool_)

    def baseline(self, window: int) -> dict[str, Any]:
        """The summary of a window under the site's own scheduler."""
        with plain_errors():
            return dict(json.loads(embedded().text(self._episodes.baseline(window))))

    def close(self) -> None:
        if self._episode is not None:
            self._episode.close()
            self._episode = None

    def _observe(self) -> Observation:
        values = np.array(self._episode.observation(), np.float32)
        self._mask = values[-self.slots - 1 :].astype(np.int8)
        return values[: -self.slots - 1].reshape(self.slots, -1)
