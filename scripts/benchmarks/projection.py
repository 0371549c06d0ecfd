"""How long a round of tasks would take on many machines, from what a few of them took on one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Machine(NamedTuple):
    start_up: float  # Seconds, for each task.
    pace: dict[int, float]  # By the tasks that run at once, from 1: what each then takes for a second of video.

    def pace_with(self, tasks: int) -> float:
        below = max(count for count in self.pace if count <= tasks)
        above = min(count for count in self.pace if count >= tasks)
        return self.pace[below] + (self.pace[above] - self.pace[below]) * (tasks - below) / max(1, above - below)


def round_seconds(machine: Machine, machines: int, lengths: Sequence[float], sound_seconds: float) -> float:
    """Segments start in order, each on the machine that has the fewest, as soon as one has room. The sound has one of
    the machines to itself while it lasts."""
    slots = max(machine.pace)
    waiting = [length + machine.start_up / machine.pace[1] for length in reversed(lengths)]
    running: list[list[float]] = [[] for _ in range(machines - 1)]  # The seconds of video that each task has left.
    now = 0.0
    while waiting or any(running):
        if now >= sound_seconds and len(running) < machines:
            running.append([])
        while waiting and len(emptiest := min(running, key=len)) < slots:
            emptiest.append(waiting.pop())
        step = min(min(tasks) * machine.pace_with(len(tasks)) for tasks in running if tasks)
        if now < sound_seconds:
            step = min(step, sound_seconds - now)
        for tasks in filter(None, running):
            done = step / machine.pace_with(len(tasks))
            tasks[:] = [left - done for left in tasks if left - done > 1e-9]
        now += step
    return max(now, sound_seconds)
