"""Schedulers and priorities as Python classes. Times are epoch seconds, and durations are seconds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

import jpype

from slurmlab._java import embedded, java


class Job:
    """A job in one of its partitions. It is live: copy the values that you keep. `java` is its QueueEntry."""

    def __init__(self, entry: Any) -> None:
        self.java = entry

    @property
    def id(self) -> int:
        return int(self.java.job().id())

    @property
    def user(self) -> str:
        return str(self.java.job().request().user())

    @property
    def partition(self) -> str:
        return str(self.java.partition().name())

    @property
    def qos(self) -> str:
        return str(self.java.job().qos().name())

    @property
    def cpus(self) -> int:
        return int(self.java.requestedTres().get("cpu"))

    @property
    def nodes(self) -> int:
        return int(self.java.requestedTres().get("node"))

    @property
    def gpus(self) -> int:
        return int(self.java.requestedTres().get("gres/gpu"))

    @property
    def time_limit(self) -> int:
        return int(self.java.timeLimit())

    @property
    def planned_time(self) -> int:
        """Its limit, or what the site's predictor says."""
        return int(self.java.plannedTime())

    @property
    def priority(self) -> int:
        return int(self.java.priority())

    @property
    def submit_time(self) -> int:
        return int(self.java.job().submitTime())

    @property
    def start_time(self) -> int | None:
        return _known(self.java.job().startTime())

    @property
    def expected_end(self) -> int | None:
        return _known(self.java.job().expectedEnd())

    def __repr__(self) -> str:
        return f"Job({self.java.job().displayId()})"


def _known(time: int) -> int | None:
    times = java("dev.slurmlab.api.Times")
    return None if time in (times.UNKNOWN, times.NEVER) else int(time)


class Context:
    """What a scheduler may know and do. `java` is its SchedulerContext."""

    def __init__(self, context: Any) -> None:
        self.java = context
        self._started = java("dev.slurmlab.api.plugin.SchedulerContext").Outcome.STARTED

    @property
    def now(self) -> int:
        return int(self.java.now())

    def queue(self) -> list[Job]:
        """The eligible jobs in Slurm's order. An array stands for its next task."""
        return [Job(entry) for entry in self.java.queue().toArray()]

    def running(self) -> list[Job]:
        """By expected end."""
        return [Job(job.entry()) for job in self.java.running().toArray()]

    def start(self, job: Job, avoid: Iterable[int] = ()) -> bool:
        """Starts a job, or an array's next task, if Slurm's rules allow that now on other nodes than `avoid`."""
        allowed = self.java.upNodes().copy()
        for node in avoid:
            allowed.remove(node)
        parts = self.java.components(job.java)
        masks = java("java.util.Collections").nCopies(parts.size(), allowed)
        return bool(self.java.startTogether(parts, masks) == self._started)

    def is_waiting(self, job: Job) -> bool:
        return bool(self.java.isWaiting(job.java))

    def will_run(self, job: Job) -> tuple[int, list[int]] | None:
        """When and on which nodes a job could start, as running jobs reach their expected ends; None if never."""
        now = self.java.now()
        nodes = self.java.upNodes().copy()
        plan = java("dev.slurmlab.api.plugin.Estimate")(nodes.size())
        self.java.candidates(job.java, now, job.time_limit, nodes)
        time = _known(self.java.willRun(job.java, nodes, now, java("dev.slurmlab.api.Times").NEVER, plan))
        return None if time is None else (time, list(plan.nodes().toArray()))


class _Policy:
    def started(self, job: Job) -> None:
        """Hears of a start. Take note, and start nothing."""

    def ended(self, job: Job) -> None:
        """Hears of the end of a run."""


class Scheduler(_Policy, ABC):
    """Each run makes its own instance."""

    decides_every_start: ClassVar[bool] = True
    """If false, Slurm's main pass starts jobs in strict order before each cycle."""

    @abstractmethod
    def cycle(self, context: Context) -> int | None:
        """Runs in each second in which something has changed. May return a later time at which to run anyway."""


class Priority(_Policy, ABC):
    """Each run makes its own instance."""

    changes_with_time: ClassVar[bool] = True
    """If false, each job is scored once, which is much faster."""

    @abstractmethod
    def score(self, job: Job, now: int) -> float:
        """The highest goes first. Any size and sign will do; seven digits count."""


Policy = type[Scheduler] | type[Priority]


class Bridge:
    """Makes Java plugins of policies, and keeps what they raise, which Java could only retell."""

    def __init__(self) -> None:
        self.failures: list[BaseException] = []

    @staticmethod
    def setting(policy: Policy) -> tuple[str, str]:
        if not (isinstance(policy, type) and issubclass(policy, Scheduler | Priority)):
            raise TypeError(f"{policy!r} is no subclass of Scheduler or Priority; give the class, not an instance")
        if issubclass(policy, Scheduler):
            return "SchedulerType", f"sched/{policy.__name__}"
        return "PriorityType", f"priority/{policy.__name__}"

    def plugin(self, policy: Policy) -> Any:
        name = self.setting(policy)[1]
        if issubclass(policy, Scheduler):
            cycles = self._kept(lambda context: self._cycles(policy(), Context(context)))
            return embedded().scheduler(name, policy.decides_every_start, cycles)
        scores = self._kept(lambda context: self._scores(policy()))
        return embedded().priority(name, policy.changes_with_time, scores)

    def _cycles(self, scheduler: Scheduler, context: Context) -> Any:
        never = java("dev.slurmlab.api.Times").NEVER

        def cycle() -> int:
            time = scheduler.cycle(context)
            if not isinstance(time, int | None):
                raise TypeError(f"cycle() returned {time!r}; start jobs with context.start, and return None or a time")
            return int(never if time is None else time)

        return self._proxy(embedded().Cycles, scheduler, cycle=cycle)

    def _scores(self, priority: Priority) -> Any:
        def score(entry: Any, now: int) -> float:
            return float(priority.score(Job(entry), int(now)))

        return self._proxy(embedded().Scores, priority, score=score)

    def _proxy(self, interface: Any, policy: _Policy, **methods: Callable[..., Any]) -> Any:
        methods["started"] = lambda job: policy.started(Job(job.entry()))
        methods["ended"] = lambda job: policy.ended(Job(job.entry()))
        return jpype.JProxy(interface, dict={name: self._kept(method) for name, method in methods.items()})

    def _kept(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            try:
                return method(*arguments)
            except BaseException as failure:
                self.failures.append(failure)
                raise

        return call
