"""ONNX Runtime, which is imported only through this module."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

from entitydb.errors import EntityDBError

_GPU, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"


def _runtime() -> Any:
    # Official builds report to their maker over the network, unless this is set before they are imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime


@cache
def has_gpu() -> bool:
    """Whether ONNX Runtime really loads CUDA, which it lists even where the libraries are missing.

    Another process tries it, since CUDA stops working in the children that are forked after it has started.
    """
    if not shutil.which("nvidia-smi") or _GPU not in _runtime().get_available_providers():
        return False
    return subprocess.run([sys.executable, "-P", "-m", __name__], capture_output=True).returncode == 0


def _session(model: Path | str, *, on_gpu: bool) -> Any:
    runtime = _runtime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    # The graph is already fused where that pays, and the higher levels would fuse it where it does not.
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    if on_gpu:
        runtime.preload_dlls()
    return runtime.InferenceSession(model, options, providers=[_GPU] * on_gpu + [_CPU])


def open_session(folder: Path) -> Any:
    """A session on the folder's model.onnx. Each call of its `run` uses one core, and calls may overlap."""
    try:
        return _session(folder / "model.onnx", on_gpu=has_gpu())
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise EntityDBError(
            f"The model in {folder} could not be loaded ({type(error).__name__}). "
            "Delete that folder, and the next run will make it again."
        ) from error


if __name__ == "__main__":
    example = Path(_runtime().__file__).parent / "datasets" / "sigmoid.onnx"
    sys.exit(_GPU not in _session(example, on_gpu=True).get_providers())
