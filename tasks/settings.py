"""Everything that a user can say about a run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpora.options import ReadOptions

_PATHS = ("input", "out", "prototypes", "gold", "labelled", "corrections", "weights")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A setting of None is left to the stage that uses it."""

    input: Path
    out: Path
    input_is_mentions: bool = False
    reading: ReadOptions = ReadOptions()  # noqa: RUF009 (a tuple)

    tagger: str = "transformer"
    tagger_may_fall_back: bool = False
    entity_type: str = "PER"

    min_count: int | None = None
    max_tokens: int = 7
    epochs: int | str = 5

    model: str = "default"
    prototypes: Path | None = None
    corrections: Path | None = None
    sweeps: int | None = None
    chains: int | None = None
    seed: int = 0

    track: bool = False
    given_mentions: bool = False
    weights: Path | None = None
    decoder: str | None = None

    gold: Path | None = None
    labelled: Path | None = None
    notes: tuple[str, ...] = ()
    workers: int = 1

    @classmethod
    def from_options(cls, options: dict[str, Any]) -> "Settings":
        """Build settings from plain JSON values, named as the fields here and in `ReadOptions` are."""
        given = {name: value for name, value in options.items() if value is not None}
        reading = ReadOptions(*(given.pop(name, None) for name in ReadOptions._fields))
        paths = {name: Path(given[name]).absolute() for name in _PATHS if name in given}
        return cls(**given | paths, reading=reading)

    @property
    def cache(self) -> Path:
        return self.out / CACHE

    @property
    def side_files(self) -> dict[str, Path]:
        """The user's files other than the input, by their role."""
        roles = ("prototypes", "corrections", "gold", "labelled")
        return {role: path for role in roles if (path := getattr(self, role))}


CACHE = ".entitydb-cache"


def corpus_options(name: str) -> dict[str, Any]:
    """The options with which a named corpus runs."""
    from corpora.named import named_corpus

    corpus = named_corpus(name)
    return corpus.settings | {
        "input": corpus.input,
        "out": Path("out", name),
        "prototypes": corpus.prototypes,
        "gold": corpus.gold_list,
        "labelled": corpus.labelled,
        "notes": corpus.notes,
    }
