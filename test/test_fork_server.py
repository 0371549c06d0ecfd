"""A run that is forked from a waiting copy cannot be told from one that was started afresh."""

import os
import re
import signal
import subprocess

import pytest

from support.fork_server import server_for
from support.programs import DOWNSHIFT, FORK_SERVER, TIMEOUT, run


def forked(*command, cwd=None, timeout=TIMEOUT):
    return server_for(command[0], FORK_SERVER).run(command, cwd, timeout)


@pytest.mark.every_case
@pytest.mark.parametrize("script, status", [
    ('printf "[%s]" "$0" "$@" "$LD_PRELOAD"; pwd -P; cat; ls /proc/self/fd; echo wrong >&2; exit 3', 3),
    ("head -c 300000 /dev/zero >&2; head -c 300000 /dev/zero", 0),
    ("kill -TERM $$", -signal.SIGTERM),
], ids=["surroundings", "full pipes", "signal"])
def test_same_as_a_fresh_start(tmp_path, script, status):
    command = ("sh", "-c", script, "name", "", "two wörds")
    fresh = subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True)
    done = forked(*command, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (status, fresh.stdout, fresh.stderr)


def test_a_hang_is_ended_and_the_next_run_works():
    with pytest.raises(subprocess.TimeoutExpired):
        forked("sleep", "1000", timeout=0.05)
    assert forked("sleep", "0").returncode == 0


def test_a_change_of_the_environment_is_followed(monkeypatch):
    for value in "first", "second":
        monkeypatch.setenv("SETTING", value)
        assert forked("printenv", "SETTING").stdout == f"{value}\n".encode()


@pytest.mark.sanitize
def test_a_sanitized_command_starts_afresh():
    is_sanitized = bool(re.search(r"__[at]san_", run("nm", "-D", DOWNSHIFT).stdout))
    assert (server_for(str(DOWNSHIFT), FORK_SERVER) is None) == is_sanitized


def test_ctrl_c_stops_the_test_run(monkeypatch):
    monkeypatch.setenv("SETTING", "a server that no other test uses")
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        forked("sh", "-c", f"kill -KILL $PPID; sleep 0.2; kill -INT {os.getpid()}; exec sleep 1000")
    signal.signal(signal.SIGINT, handler)
