"""Run an ONNX network on the calling thread, offline."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import

import onnxruntime

onnxruntime.disable_telemetry_events()  # for a program that imported it first


class Network:
    """Safe to share between threads."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, *batches: NDArray[np.float32]) -> NDArray[np.float32]:
        """The first output."""
        return self.outputs(*batches)[0]

    def outputs(self, *batches: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        return self._session.run(None, dict(zip(self._inputs, batches, strict=True)))
