"""libhb's public calls, from Python."""

import contextlib
import ctypes
import functools
import json
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int, c_int64, c_uint32, c_void_p
from dataclasses import dataclass

import numpy as np

from support.programs import BUILD

RESULT, UNFILTERED, SOURCE = range(3)
LOG_CALLBACK = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p)
LOG_DEBUG = 3


class Failure(Exception):
    pass


class RunParams(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("job", c_void_p), ("unused", c_void_p * 7), ("task", c_int),
                ("trusts_cluster_options", c_bool), ("cluster_worker", c_char_p), ("estimates", c_bool)]


class Estimate(ctypes.Structure):
    """As far as its ranges, each of which is low, likely and high."""
    _fields_ = [("size", c_uint32), ("bytes", c_double * 3), ("seconds", c_double * 3)]


class PreviewParams(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("view", c_int), ("job_json", c_char_p), ("time_us", c_int64),
                ("max_width", c_int), ("max_height", c_int), ("is_canceled", c_void_p), ("opaque", c_void_p),
                ("allows_draft", c_int)]


class RawPreview(ctypes.Structure):
    _fields_ = [("pixels", POINTER(ctypes.c_uint8)), ("width", c_int), ("height", c_int), ("stride", c_int),
                ("par", c_int * 2), ("time_us", c_int64), ("duration_us", c_int64), ("is_draft", c_int)]


@dataclass
class Preview:
    rgb: np.ndarray
    par: tuple
    time_us: int
    duration_us: int
    is_draft: bool


@functools.cache
def libhb():
    return ctypes.CDLL(str(BUILD / "libhb.so"))


def call(name, *args):
    """For a function that returns a status and ends with an hb_error_t."""
    error = ctypes.create_string_buffer(1024)
    if getattr(libhb(), name)(*args, error) != 0:
        raise Failure(error.value.decode())


@contextlib.contextmanager
def logged():
    """Gives the list that every message is added to."""
    lines = []
    callback = LOG_CALLBACK(lambda _, level, message: lines.append(message.decode(errors="replace")))
    libhb().hb_log_set_callback(callback, None, LOG_DEBUG)
    try:
        yield lines
    finally:
        libhb().hb_log_set_callback(None, None, 0)


class Source(contextlib.AbstractContextManager):
    """A title, and a previewer on it."""

    def __init__(self, path):
        self.title, self.previewer = c_void_p(), c_void_p()
        call("hb_title_scan", bytes(path), 0, byref(self.title))
        call("hb_previewer_open", self.title, byref(self.previewer))

    def __exit__(self, *_):
        libhb().hb_previewer_close(byref(self.previewer))
        libhb().hb_title_close(byref(self.title))

    def job(self, **preset):
        text = c_char_p()
        call("hb_job_resolve", self.title, json.dumps(preset).encode(), byref(text))
        job = json.loads(text.value)
        ctypes.CDLL(None).free(text)
        return job

    def encode(self, job, destination):
        self._run(job, destination, False, "hb_run_wait")
        return destination

    def estimate(self, job):
        result = Estimate(ctypes.sizeof(Estimate))
        self._run(job, "unused", True, "hb_run_estimate", byref(result))
        return result

    def _run(self, job, destination, estimates, wait, *results):
        parsed, run = c_void_p(), c_void_p()
        named = {**job, "Destination": {**job["Destination"], "File": str(destination)}}
        call("hb_job_parse", json.dumps(named).encode(), byref(parsed))
        try:
            call("hb_run_start", byref(RunParams(ctypes.sizeof(RunParams), parsed, estimates=estimates)), byref(run))
            call(wait, run, *results)
        finally:
            libhb().hb_run_close(byref(run))
            libhb().hb_job_close(byref(parsed))

    def preview(self, job, seconds, view=RESULT, box=(0, 0), allows_draft=False):
        params = PreviewParams(ctypes.sizeof(PreviewParams), view, json.dumps(job).encode(), round(seconds * 1e6), *box,
                               allows_draft=allows_draft)
        pointer = POINTER(RawPreview)()
        call("hb_previewer_render", self.previewer, byref(params), byref(pointer))
        raw = pointer.contents
        bgra = np.ctypeslib.as_array(raw.pixels, (raw.height, raw.stride // 4, 4))
        preview = Preview(bgra[:, :raw.width, 2::-1].copy(), tuple(raw.par), raw.time_us, raw.duration_us,
                          bool(raw.is_draft))
        libhb().hb_preview_close(byref(pointer))
        return preview
