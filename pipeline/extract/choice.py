"""Which tagger a run uses, which languages it reads, and which model lies behind it. Nothing here loads a model."""

from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from entitydb.digests import value_digest
from pipeline.models.bert_model import describe
from pipeline.models.extras import Unavailable
from pipeline.models.spacy_model import best_model, installed_models, require_model
from pipeline.models.stanza_model import fetch_model, stanza_code, stanza_index

DEFAULT_TAGGER = "multilingual"
FALLBACK_NOTE = "Stanza's English model could not be had, so this folder's runs use the default tagger."
_TRAINED_ON = "ar ca da de en es fi fr hr hu ja ko nb nl nn no pl pt ro ru sk sr sv tr zh"
# The others on which its encoder was aligned with English, and their closest kin, which detection confuses with them.
_CARRIED_OVER = "af be bg bs cs el et fa gl gu he hi hy id it ka ku lt lv mk mn mr ms sl sq uk ur vi"
_LANGUAGES = {"transformer": ["en"], "multilingual": f"{_TRAINED_ON} {_CARRIED_OVER}".split()}


def stanza_or_fallback(memory: Path) -> str:
    """Stanza where its model can be had. Once a run has fallen back, the file `memory` keeps later runs to that."""
    if not memory.exists():
        try:
            fetch_model("en")
            return "stanza"
        except Unavailable as error:
            memory.parent.mkdir(parents=True, exist_ok=True)
            memory.write_text(f"{FALLBACK_NOTE}\n{error}\nDelete this file to try Stanza again.\n", encoding="utf-8")
    return DEFAULT_TAGGER


def model_language(tagger: str, language: str) -> str:
    """The `language` to load the tagger with. It is empty where one model serves every text."""
    return (language or "en") if tagger in ("stanza", "spacy") else ""


def reads(tagger: str, language: str) -> bool:
    if tagger == "stanza":
        return stanza_code(language) is not None
    if tagger == "spacy":
        return find_spec(best_model(language)) is not None
    # Whoever gives the names, or a model of their own, knows what it reads.
    return language in _LANGUAGES[tagger] if tagger in _LANGUAGES else True


def model_name(tagger: str) -> str:
    """Changes whenever the tagger's answers may."""
    if tagger == "spacy":
        if not (models := installed_models()):
            require_model(best_model("en"))
        return f"spaCy {version('spacy')}: {', '.join(models)}"
    if tagger == "stanza":
        index = value_digest(stanza_index())[:12]
        return f"Stanza {version('stanza')} on torch {version('torch')}, index {index}"
    return "none" if tagger == "given" else describe(tagger)
