"""Which tagger a run uses, and which model lies behind it. Nothing here loads a model."""

from importlib.metadata import version
from pathlib import Path

from pipeline.models.bert_model import REPOSITORY
from pipeline.models.runtime import has_gpu
from pipeline.models.spacy_model import best_installed
from pipeline.models.stanza_model import StanzaUnavailable, stanza_files

FALLBACK_NOTE = "Stanza's English model could not be downloaded, so this folder's runs use the transformer tagger."


def stanza_or_fallback(memory: Path) -> str:
    """Stanza where its model can be had. Once a run has fallen back, the file `memory` keeps later runs to that."""
    if not memory.exists():
        try:
            stanza_files()
            return "stanza"
        except StanzaUnavailable:
            memory.parent.mkdir(parents=True, exist_ok=True)
            memory.write_text(f"{FALLBACK_NOTE}\nDelete this file to try Stanza again.\n", encoding="utf-8")
    return "transformer"


def model_name(tagger: str) -> str:
    """Changes whenever the tagger's answers may."""
    if tagger == "transformer":
        return f"{REPOSITORY}, {'float32' if has_gpu() else 'int8'}"
    if tagger == "spacy":
        return f"{best_installed()} {version(best_installed())}"
    if tagger == "stanza":
        files = ", ".join(f"{file.parent.name}/{file.stem} ({file.stat().st_size} bytes)" for file in stanza_files())
        return f"Stanza {version('stanza')}: {files}"
    return "none"
