"""Starts the JVM, and turns what slurmlab says into Python's errors and warnings."""

import os
import re
import shlex
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import jpype


class SlurmlabError(Exception):
    """Bad input or a broken plugin, in the command line's words."""


class SlurmlabWarning(UserWarning):
    """A warning of the command line."""


@cache
def java(name: str) -> Any:
    """A Java class. The first call starts the JVM, with the options in JAVA_OPTS."""
    if not jpype.isJVMStarted():
        jpype.startJVM(
            "--enable-native-access=ALL-UNNAMED",
            *shlex.split(os.environ.get("JAVA_OPTS", "")),
            classpath=[str(Path(__file__).parent / "lib" / "slurmlab.jar")],
            convertStrings=True,
        )
    return jpype.JClass(name)


def embedded() -> Any:
    return java("dev.slurmlab.cli.Embedded")


def warn(text: str) -> None:
    """Passes on the warnings among what a command said; the rest is progress."""
    for message in re.findall(r"^.*warning: .*(?:\n .*)*", text, re.MULTILINE):
        warnings.warn(message, SlurmlabWarning, stacklevel=4)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (java("dev.slurmlab.api.InputException"), java("dev.slurmlab.api.plugin.PluginException")) as failure:
        raise SlurmlabError(failure.getMessage()) from None
