"""Measure and print."""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from importlib import import_module
from pathlib import Path

import psutil


def run_area(area):
    with tempfile.TemporaryDirectory() as scratch:
        import_module(f"benchmarks.{area}").run(Path(scratch))


def measure(label, action, *, floor=None, repeats=15, children_only=False):
    """Print and return the median seconds of `action`. `floor` only decodes the same file.

    With one repeat, the only run is also the one whose memory is watched.
    """
    first, peak = _watched(action, children_only)
    seconds = median_seconds(action, repeats) if repeats > 1 else first
    decoding = _duration(median_seconds(floor, repeats)) if floor else ""
    print(f"  {label:54}{_duration(seconds):>12}{peak / 1e6:>11.0f} MB{decoding:>14}", flush=True)
    return seconds


def measure_command(label, *arguments, repeats=5, floor=None):
    """Measure a cold `paraph` command. An exit status of 1 is only a signature that was not accepted."""

    def run():
        done = subprocess.run([sys.executable, "-m", "paraph", *map(str, arguments)], capture_output=True, text=True)
        if done.returncode not in (0, 1) or "Traceback" in done.stderr:
            raise RuntimeError(done.stderr or done.stdout)

    return measure(label, run, floor=floor, repeats=repeats, children_only=True)


def note(label, text):
    """Print a figure that is not a time, such as a rate or a ratio."""
    print(f"  {label:54}{text:>12}", flush=True)


def median_seconds(action, repeats):
    return statistics.median(_seconds(action) for _ in range(repeats))


def _seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def _watched(action, children_only):
    own, done, peak = psutil.Process(), threading.Event(), 0

    def watch():
        nonlocal peak
        start = time.perf_counter()
        while True:
            with contextlib.suppress(psutil.Error):
                processes = own.children(recursive=True) + ([] if children_only else [own])
                peak = max(peak, sum(each.memory_info().rss for each in processes))
            # Ever less often, so that watching takes no share of a core from a long run.
            if done.wait(min(max(0.05, (time.perf_counter() - start) / 50), 1)):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        seconds = _seconds(action)
    finally:
        done.set()
        watcher.join()
    return seconds, peak


def _duration(seconds):
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"
