"""Builds slurmlab's jars from the checkout around this folder, and puts them and the examples into the wheel."""

import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent.parent


class BuildWithJars(build_py):  # type: ignore[misc]
    def run(self) -> None:
        package = Path(self.build_lib) / "slurmlab"
        shutil.rmtree(package, ignore_errors=True)
        super().run()
        # The launcher builds whatever is missing or stale.
        subprocess.run([ROOT / "slurmlab", "--version"], check=True)
        shutil.copytree(ROOT / "cli/target/lib", package / "lib")
        shutil.copytree(ROOT / "examples", package / "examples", ignore=shutil.ignore_patterns("plugin"))
        shutil.copy(ROOT / "cli/src/main/dist/THIRD-PARTY.md", package)


setup(version=ElementTree.parse(ROOT / "pom.xml").findtext("{*}version"), cmdclass={"build_py": BuildWithJars})
