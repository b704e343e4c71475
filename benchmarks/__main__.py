"""Time each feature through each interface: python -m benchmarks [AREA ...]"""

import argparse
import multiprocessing
import os
import pkgutil
from pathlib import Path

from benchmarks.harness import run_area

AREAS = sorted({each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])} - {"__main__", "harness"})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)}; all by default")
    areas = parser.parse_args().areas or AREAS
    if unknown := set(areas) - set(AREAS):
        parser.error(f"no such area: {', '.join(unknown)}")
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    for area in areas:
        print(f"\n{area:56}{'time':>12}{'peak memory':>14}{'decode alone':>14}", flush=True)
        # A process of its own, so that one area's memory is not counted against the next.
        process = multiprocessing.get_context("spawn").Process(target=run_area, args=(area,))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(process.exitcode)
