"""Turning a trained torch module into an ONNX model, which runs without torch."""

import io
import logging
import tempfile
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from nermodels.taggers.arrays import Arrays
from nermodels.taggers.onnx_model import OnnxModel


class _Positional(nn.Module):
    """Our modules take a dictionary of tensors, and the exporter passes them by position."""

    def __init__(self, module: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.module, self.names = module, names

    def forward(self, *values: Tensor) -> Tensor:
        output: Tensor = self.module(dict(zip(self.names, values, strict=True)))
        return output


def export_to_onnx(module: nn.Module, example: Arrays, *, eight_bit: bool = False) -> OnnxModel:
    """The first two axes of every input may differ from the example's."""
    names, content = list(example), io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        # The tracing exporter: its successor takes many seconds, and fixes an LSTM's length.
        torch.onnx.export(
            _Positional(module.cpu(), names).eval(),
            tuple(map(torch.from_numpy, example.values())),
            content,  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes={name: {0: "batch", 1: f"{name}_length"} for name in names},
            opset_version=17,
            dynamo=False,
        )
    return OnnxModel(_quantized(content) if eight_bit else content.getvalue())


def _quantized(content: io.BytesIO) -> bytes:
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    model = onnx.load_from_string(content.getvalue())
    content.close()
    logging.disable(logging.WARNING)  # the quantizer advises pre-processing, which changes nothing
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "encoder.onnx"
            # Seven-bit weights, because eight overflow on processors without VNNI.
            quantize_dynamic(model, path, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
            return path.read_bytes()
    finally:
        logging.disable(logging.NOTSET)
