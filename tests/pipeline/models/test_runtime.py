import os
import subprocess
import sys

import pytest

from entitydb.errors import EntityDBError
from pipeline.models import runtime
from pipeline.models.runtime import open_session

# Stops at the moment of the import, so that the library never starts.
AT_IMPORT = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
from pipeline.extract.taggers import load_tagger
load_tagger("transformer")
"""


def test_telemetry_is_off_before_the_runtime_is_imported():
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", AT_IMPORT], env=environment, text=True).strip() == "1"


def test_a_truncated_model_is_named(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"\x08\x09\x12")
    with pytest.raises(EntityDBError, match="Delete that folder"):
        open_session(tmp_path)


def test_a_gpu_that_is_listed_but_does_not_load_is_not_used(monkeypatch):
    if runtime.has_gpu():
        pytest.skip("this machine's GPU loads")
    monkeypatch.setattr(runtime.shutil, "which", lambda program: program)
    monkeypatch.setattr(runtime._runtime(), "get_available_providers", lambda: ["CUDAExecutionProvider"])
    assert not runtime.has_gpu.__wrapped__()
