"""A private display and bus on which downshift-gtk runs. Input is real, through xdotool; what the window shows is read
from the accessibility bus."""

import json
import os
import subprocess
import sys
import time

from support.programs import BUILD, run

PATIENCE = 120


def describe_widgets():
    """For each line on stdin, prints the widgets. The library stays with its first bus, so this is a process."""
    from gi import require_version
    require_version("Atspi", "2.0")
    from gi.repository import Atspi, GLib

    def walk(node):
        node.clear_cache()
        yield {"role": node.get_role_name(), "name": node.get_name()}
        for index in range(node.get_child_count()):
            if child := node.get_child_at_index(index):
                yield from walk(child)

    for _ in sys.stdin:
        try:
            print(json.dumps(list(walk(Atspi.get_desktop(0)))), flush=True)
        except GLib.Error:
            print("null", flush=True)  # A widget went away meanwhile.


class Desktop:
    def __init__(self, folder, size=(1024, 600)):
        self.log = folder / "downshift-gtk.log"
        self.processes, self.program = [], None
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("WAYLAND", "AT_SPI"))}
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"):
            (folder / name).mkdir(mode=0o700)
            self.env[name] = str(folder / name)
        self.env |= {"GSK_RENDERER": "cairo", "GDK_BACKEND": "x11", "GSETTINGS_BACKEND": "memory",
                     "GIO_USE_VFS": "local", "ADW_DISABLE_PORTAL": "1", "GTK_A11Y": "atspi", "LC_ALL": "C.UTF-8"}
        settings = folder / "XDG_CONFIG_HOME/gtk-4.0/settings.ini"
        settings.parent.mkdir()
        settings.write_text("[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\n")
        self.size = size

    def __enter__(self):
        screen = f"{self.size[0]}x{self.size[1]}x24"
        self.env["DISPLAY"] = ":" + self._serve("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", screen)
        # One bus serves for both. It can start no service, so nothing outlives the test.
        config = self.log.with_name("bus.conf")
        config.write_text('<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default"><allow own="*"/>'
                          '<allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>')
        bus = self._serve("dbus-daemon", f"--config-file={config}", "--print-address", "--nofork")
        self.env |= {"DBUS_SESSION_BUS_ADDRESS": bus, "AT_SPI_BUS_ADDRESS": bus}
        self._serve("/usr/libexec/at-spi2-registryd")
        self.reader = self._spawn(sys.executable, "-c", "from support import desktop; desktop.describe_widgets()",
                                  stdin=subprocess.PIPE, cwd=os.path.dirname(os.path.dirname(__file__)))
        return self

    def __exit__(self, *_):
        for process in reversed(self.processes):
            process.terminate()
            process.communicate()

    def _spawn(self, *command, **options):
        options = {"env": self.env, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True} | options
        self.processes.append(subprocess.Popen(command, **options))
        return self.processes[-1]

    def _serve(self, *command):
        """Gives the line by which the server says that it is ready."""
        return self._spawn(*command).stdout.readline().strip()

    def start(self, *files):
        with self.log.open("a") as log:
            self.program = self._spawn(BUILD / "downshift-gtk", *files, stderr=log,
                                       env=self.env | {"G_DEBUG": "fatal-warnings"})

    def wait(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert self.program.poll() is None, f"it ended before {what}:\n{self.log.read_text(errors='replace')}"
            assert time.monotonic() < deadline, f"no {what} among {[each['name'] for each in self.widgets()]}"
            time.sleep(0.02)
        return result

    def widgets(self):
        while True:
            print(file=self.reader.stdin, flush=True)
            if (widgets := json.loads(self.reader.stdout.readline())) is not None:
                return widgets

    def see(self, text, **state):
        self.wait(lambda: any(text in each["name"] and state.items() <= each.items() for each in self.widgets()),
                  f"{text!r} {state}")

    def xdotool(self, *args, status=0):
        return run("xdotool", *args, env=self.env, status=status).stdout

    def focus(self, title):
        """There is no window manager to do so."""
        found = self.wait(lambda: self.xdotool("search", "--onlyvisible", "--name", title, status=None), title)
        self.xdotool("windowfocus", "--sync", found.split()[-1])
        return found.split()[-1]

    def press(self, *keys):
        self.xdotool("key", *keys)

    def screenshot(self, path):
        run("ffmpeg", "-v", "error", "-y", "-f", "x11grab", "-draw_mouse", "0", "-i", self.env["DISPLAY"],
            "-frames:v", 1, "-q:v", 2, path)
