"""Fixtures for every test, and the closing line of a run."""

import collections
import functools
import itertools
import os

import pytest

pytest.register_assert_rewrite("support")

from support import instruments, programs  # noqa: E402
from support.clips import Clips  # noqa: E402

# Of each parametrised test, without --all.
SAMPLED_CASES = 3
LEFT_OUT = pytest.StashKey[bool]()


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run every case of every test, as CI does")
    parser.addoption("--first-cases", action="store_true", help="run only the first case of each test, and no slow one")
    parser.addoption("--oclgrind", action="store_true", help="run OpenCL on oclgrind, and fail on any report")


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        return  # A worker inherits the environment.
    instruments.configure_sanitizers()
    instruments.keep_caches_in(programs.ROOT / "build" / "test-cache")
    if config.option.oclgrind:
        instruments.use_oclgrind()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if config.option.first_cases:
        first = {item.function: item for item in reversed(items) if not item.get_closest_marker("slow")}
        items[:] = [item for item in items if first.get(item.function) is item]
        return
    # Whoever names tests wants those tests.
    if config.option.all or config.option.keyword or config.option.markexpr or config.option.file_or_dir:
        return
    cases = collections.defaultdict(list)
    for item in items:
        if not item.get_closest_marker("every_case"):
            cases[item.function].append(item)
    for group in cases.values():
        kept = {round(i * (len(group) - 1) / (SAMPLED_CASES - 1)) for i in range(SAMPLED_CASES)}
        for index, item in enumerate(group):
            item.stash[LEFT_OUT] = index not in kept or item.get_closest_marker("slow") is not None


def pytest_runtest_setup(item):
    if item.stash.get(LEFT_OUT, False):
        pytest.skip("left to `scripts/test --all`")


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
def quick_pocl():
    """An `env` in which PoCL does not optimise. It compiles sooner and runs far slower, which suits tiny pictures."""
    return {"POCL_EXTRA_BUILD_FLAGS": "-cl-opt-disable"}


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
