"""slurmlab from Python. Every figure comes from the same code as the command line's."""

import gymnasium

from slurmlab._java import SlurmlabError, SlurmlabWarning
from slurmlab.env import SchedulingEnv
from slurmlab.policies import Context, Job, Priority, Scheduler
from slurmlab.site import Run, Site, Sweep, load

__all__ = [
    "Context",
    "Job",
    "Priority",
    "Run",
    "Scheduler",
    "SchedulingEnv",
    "Site",
    "SlurmlabError",
    "SlurmlabWarning",
    "Sweep",
    "load",
]

gymnasium.register("slurmlab/Scheduling-v0", entry_point="slurmlab.env:SchedulingEnv")
