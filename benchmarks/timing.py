"""Times one piece of work against its target."""

from __future__ import annotations

import time
from collections.abc import Callable


def timed(label: str, most: float, work: Callable[..., object], *arguments: object) -> tuple[float, bool]:
    """Prints the wall time, and returns it with whether it is within `most` seconds."""
    began = time.monotonic()
    work(*arguments)
    seconds = time.monotonic() - began
    print(f"{label:44} {seconds:5.2f} s (target: {most:.2g})", flush=True)
    return seconds, seconds <= most
