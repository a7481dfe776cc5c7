"""What the command line must know about tracking, without loading a model."""

from pathlib import Path

from entitydb.errors import EntityDBError

DECODERS = ("best-chain", "greedy-chain")
PARSER = "en_core_web_sm"
SHIPPED_WEIGHTS = Path(__file__).parent / "weights"
WEIGHTS_FILE = "tracker.safetensors"
HOW_TO_GET_WEIGHTS = "Give --weights a folder that `entitydb train-tracker` wrote, or leave it out."


def weights_file(folder: Path) -> Path:
    if not (folder / WEIGHTS_FILE).is_file():
        raise EntityDBError(f"There is no {WEIGHTS_FILE} in {folder}. {HOW_TO_GET_WEIGHTS}")
    return folder / WEIGHTS_FILE
