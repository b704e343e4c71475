"""Save a PyTorch network for `paraph.inference`."""

import logging
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch

import paraph.inference  # noqa: F401  (turns telemetry off before ONNX Runtime loads)


def export_onnx(
    network: torch.nn.Module, example: torch.Tensor | tuple[torch.Tensor, ...], path: Path, *, any_size: bool = False
) -> None:
    """With `any_size`, the inputs may have another height and width than in `example`."""
    inputs = example if isinstance(example, tuple) else (example,)
    free = ({2: torch.export.Dim.DYNAMIC, 3: torch.export.Dim.DYNAMIC},) * len(inputs) if any_size else None
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(network.eval(), inputs, dynamic_shapes=free, dynamo=True, verbose=False)
    assert program is not None
    model = program.model_proto
    graph = model.graph
    # The exporter notes stack traces, and with them the paths of the machine that trained.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]
    onnx.save(model, path)


def quantise(path: Path, examples: Iterable[np.ndarray]) -> None:
    """Make the convolutions of the network at `path` compute in bytes, scaled to suit `examples` of its input."""
    from onnxruntime import quantization

    name = onnx.load(path).graph.input[0].name
    feeds = ({name: example} for example in examples)

    class Examples(quantization.CalibrationDataReader):
        def get_next(self) -> dict[str, np.ndarray] | None:
            return next(feeds, None)

    logging.disable(logging.WARNING)  # advice to optimise the graph first, which the export has done
    try:
        # Without the reduced range, sums overflow on processors that lack VNNI.
        quantization.quantize_static(
            path,
            path,
            Examples(),
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
        )
    finally:
        logging.disable(logging.NOTSET)
