"""Fixtures for every test, and the closing line of a run."""

import functools
import itertools
import os

import pytest

pytest.register_assert_rewrite("support")

from support import instruments, programs  # noqa: E402
from support.clips import Clips  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--oclgrind", action="store_true", help="run OpenCL on oclgrind, and fail on any report")


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        return  # A worker inherits the environment.
    instruments.configure_sanitizers()
    instruments.keep_caches_in(programs.ROOT / "build" / "test-cache")
    if config.option.oclgrind:
        instruments.use_oclgrind()


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    """Makes source clips: see support/clips.py."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "clips"
    folder.mkdir(exist_ok=True)
    return Clips(folder)


@pytest.fixture
def downshift(tmp_path):
    """downshift(*args, status=0, env=None) runs the command in tmp_path, asserts its exit status and gives a Result."""
    return functools.partial(programs.run, programs.DOWNSHIFT, cwd=tmp_path)


@pytest.fixture
def transcode(downshift, tmp_path):
    """transcode(source, *args, container="mp4") writes a new file, which must succeed, and gives its path."""
    numbers = itertools.count(1)

    def run(source, *args, container="mp4", **options):
        output = tmp_path / f"out{next(numbers)}.{container}"
        downshift("-i", source, "-o", output, *args, **options)
        return output

    return run


@pytest.fixture
def shared_media():
    """shared_media(name) gives a real recording from ../shared/media, or skips the test."""
    def find(name):
        path = programs.ROOT.parent / "shared" / "media" / name
        if not path.exists():
            pytest.skip(f"../shared/media/{name} is not there")
        return path

    return find


def pytest_unconfigure(config):
    """The last line has one form whatever happened, so that .ci/run can add runs up."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput") or config.option.help:
        return

    def count(*outcomes):
        return sum(len(reporter.stats.get(outcome, [])) for outcome in outcomes)

    print(f"{count('passed')} passed, {count('failed', 'error')} failed, {count('skipped', 'xfailed')} skipped")
