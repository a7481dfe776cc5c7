"""Stanza's default entity recogniser for a language."""

from collections.abc import Sequence

import stanza
import torch

from entitydb.errors import EntityDBError
from pipeline.extract.taggers import Tag
from pipeline.models.stanza_model import PROCESSORS, fetch_model, stanza_code, stanza_folder

_BATCH = 256


class StanzaTagger:
    def __init__(self, *, threads: int = 1, language: str = "en") -> None:
        fetch_model(code := stanza_code(language) or language)
        torch.set_num_threads(threads)
        try:
            self._pipeline = stanza.Pipeline(
                code, dir=str(stanza_folder()), processors=PROCESSORS, download_method=None, verbose=False
            )
        except Exception as error:  # torch raises many kinds for a damaged file
            raise EntityDBError(
                f"Stanza could not load its model ({type(error).__name__}). "
                f"Delete {stanza_folder() / code}, and the next run will download it again."
            ) from error

    def tag(self, texts: Sequence[str]) -> list[list[Tag]]:
        # Stanza pads a batch to its longest sentence, and fails on a batch that holds no word.
        order = sorted((number for number, text in enumerate(texts) if text.strip()), key=lambda n: len(texts[n]))
        tags: list[list[Tag]] = [[] for _ in texts]
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            for number, document in zip(batch, self._pipeline.bulk_process([texts[n] for n in batch]), strict=True):
                tags[number] = [Tag(span.start_char, span.end_char, span.type) for span in document.ents]
        return tags
