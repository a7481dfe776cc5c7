"""ONNX Runtime, which is imported only through this module."""

import os
import shutil
from pathlib import Path
from typing import Any

from entitydb.errors import EntityDBError

_GPU = "CUDAExecutionProvider"


def _runtime() -> Any:
    # Official builds report to their maker over the network, unless this is set before they are imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime


def has_gpu() -> bool:
    """Whether there is an NVIDIA driver, and a build of ONNX Runtime that can use it."""
    return bool(shutil.which("nvidia-smi")) and _GPU in _runtime().get_available_providers()


def open_session(folder: Path) -> Any:
    """A session on the folder's model.onnx. Each call of its `run` uses one core, and calls may overlap."""
    runtime = _runtime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    # The graph is already fused where that pays, and the higher levels would fuse it where it does not.
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    providers = [_GPU] * has_gpu() + ["CPUExecutionProvider"]
    try:
        return runtime.InferenceSession(folder / "model.onnx", options, providers=providers)
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise EntityDBError(
            f"The model in {folder} could not be loaded ({type(error).__name__}). "
            "Delete that folder, and the next run will make it again."
        ) from error
