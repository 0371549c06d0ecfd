"""What a benchmark run was asked for, and where its programs are."""

from __future__ import annotations

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class BenchError(Exception):
    """A figure cannot be measured; the message says why."""


@dataclass(frozen=True)
class Context:
    build: Path | None  # None: our programs are on PATH.
    scratch: Path
    clip: Path | None
    footage: Path | None
    scenes: list[Path]
    frames: int
    film_seconds: int
    minutes: int | None
    clip_count: int
    time_limit: int
    long_only: bool
    with_peers: bool
    chart: Path | None
    rounds: int
    encoder_presets: list[str]
    backends: list[str]

    def program(self, name: str) -> str:
        """One of our programs, by its name in the build folder."""
        wanted = str(self.build / name) if self.build else Path(name).name
        found = shutil.which(wanted)
        if not found:
            raise BenchError(f"cannot find the program {wanted}")
        return found


def prepare_build() -> Path:
    """Installs what is missing and builds, as scripts/test does."""
    script = '. "$0" && install_packages bench && build_targets all bench-programs'
    if subprocess.run(["bash", "-c", script, ROOT / "scripts/lib/setup.sh"]).returncode != 0:
        raise BenchError("the build failed")
    return ROOT / os.environ.get("DOWNSHIFT_BUILD", "build")
