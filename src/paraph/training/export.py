"""Save a PyTorch network for `paraph.inference`."""

import logging
import warnings
from pathlib import Path

import onnx
import torch


def export_onnx(network: torch.nn.Module, example: torch.Tensor, path: Path, *, any_size: bool = False) -> None:
    """With `any_size`, the input may have another height and width than `example`."""
    free = ({2: torch.export.Dim.DYNAMIC, 3: torch.export.Dim.DYNAMIC},) if any_size else None
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(network.eval(), (example,), dynamic_shapes=free, dynamo=True, verbose=False)
    assert program is not None
    model = program.model_proto
    graph = model.graph
    # The exporter notes stack traces, and with them the paths of the machine that trained.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]
    onnx.save(model, path)
