"""Runs a program many times for the price of loading its libraries once: the client of fork_server.c."""

import contextlib
import functools
import os
import selectors
import shutil
import signal
import socket
import struct
import subprocess
import threading
import time
import weakref
from pathlib import Path

ANSWER = struct.Struct("i")


def can_serve(program):
    """A script has no main(), and a sanitizer must watch a program from its start."""
    path = shutil.which(program)
    content = Path(path).read_bytes() if path else b""
    return content.startswith(b"\x7fELF") and b"__asan_init" not in content and b"__tsan_init" not in content


def _read_to_the_end(pipes, command, timeout):
    deadline = time.monotonic() + timeout
    parts = {pipe: [] for pipe in pipes}
    with selectors.DefaultSelector() as selector:
        for pipe in pipes:
            selector.register(pipe, selectors.EVENT_READ)
        while selector.get_map():
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(command, timeout, *map(b"".join, parts.values()))
            for ready, _ in selector.select(deadline - time.monotonic()):
                if data := os.read(ready.fd, 1 << 16):
                    parts[ready.fileobj].append(data)
                else:
                    selector.unregister(ready.fd)
    return map(b"".join, parts.values())


def _pipe(files):
    return [files.enter_context(open(end, mode)) for end, mode in zip(os.pipe(), ("rb", "wb"))]


class ForkServer:
    """For one thread. Every run has the environment, the umask and the limits that the server started with."""

    def __init__(self, program, library, env):
        self.socket, other_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with other_end:
            self.process = subprocess.Popen([program], stdin=other_end, env={**env, "LD_PRELOAD": str(library)})
        weakref.finalize(self, self._stop, self.socket, self.process)

    @staticmethod
    def _stop(connection, process):
        connection.close()
        process.wait()

    def _answer(self):
        data = self.socket.recv(ANSWER.size)
        assert data, f"the fork server of {self.process.args[0]} ended with status {self.process.wait()}"
        return ANSWER.unpack(data)[0]

    def run(self, command, cwd, timeout):
        """Like subprocess.run(), with no input and the output captured."""
        request = b"".join(os.fsencode(word) + b"\0" for word in (os.path.abspath(cwd or "."), *command))
        with contextlib.ExitStack() as files:
            readers, writers = zip(_pipe(files), _pipe(files))
            streams = [files.enter_context(open(os.devnull)), *writers]
            socket.send_fds(self.socket, [request], [stream.fileno() for stream in streams])
            for stream in streams:
                stream.close()
            copy = self._answer()
            try:
                stdout, stderr = _read_to_the_end(readers, command, timeout)
            except BaseException:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(copy, signal.SIGKILL)
                self.socket.recv(ANSWER.size)  # Ctrl-C ends the server too, and then there is no answer.
                raise
        return subprocess.CompletedProcess(command, os.waitstatus_to_exitcode(self._answer()), stdout, stderr)


@functools.lru_cache(maxsize=8)
def _server(program, library, variables, _thread):
    env = dict(variables)
    is_possible = library.exists() and "LD_PRELOAD" not in env and can_serve(program)
    return ForkServer(program, library, env) if is_possible else None


def server_for(program, library):
    """A server with the present environment, or None if the program has to be started in the usual way."""
    variables = frozenset(item for item in os.environ.items() if item[0] != "PYTEST_CURRENT_TEST")
    return _server(program, library, variables, threading.get_ident())
