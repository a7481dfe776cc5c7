"""Everything that a user can say about a run."""

import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from corpora.options import ReadOptions
from entitydb.errors import EntityDBError
from entitydb.fitting import MODELS
from pipeline.extract.choice import DEFAULT_TAGGER
from tasks.cache import CACHE

ENTITY_TYPES = ("PER", "ORG", "LOC")
# A cluster or a container may allow a process fewer cores than the machine has.
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_HOME = Path(os.path.expanduser("~"))  # noqa: PTH111, since Path.home raises for a user who has none
_PATHS = ("input", "out", "prototypes", "roster", "corrections", "weights")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A setting of None is left to the stage that uses it."""

    input: Path
    out: Path
    input_is_mentions: bool = False
    reading: ReadOptions = ReadOptions()  # noqa: RUF009 (a tuple)

    tagger: str = DEFAULT_TAGGER
    tagger_may_fall_back: bool = False
    entity_type: str = "PER"

    min_count: int | None = None
    max_tokens: int | None = None
    count_repeats: bool = False
    epochs: int | str = 5

    model: str = "default"
    prototypes: Path | None = None
    roster: Path | None = None
    corrections: Path | None = None
    sweeps: int | None = None
    chains: int | None = None
    seed: int = 0

    track: bool = False
    given_mentions: bool = False
    weights: Path | None = None
    decoder: str | None = None

    report_columns: tuple[str, ...] = ()
    gold: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    workers: int = CORES

    def __post_init__(self) -> None:
        for name, choices in (("model", MODELS), ("entity_type", ENTITY_TYPES)):
            if (value := getattr(self, name)) not in choices:
                raise EntityDBError(f"There is no {name} called {value!r}. Choose one of {', '.join(choices)}.")

    @classmethod
    def from_options(cls, options: dict[str, Any]) -> "Settings":
        """Build settings from plain JSON values, named as the fields here and in `ReadOptions` are."""
        given = {name: value for name, value in options.items() if value is not None}
        reading = ReadOptions(*(given.pop(name, None) for name in ReadOptions._fields))
        given.update((name, Path(given[name]).absolute()) for name in _PATHS if name in given)
        gold = tuple(Path(path).absolute() for path in _several(given.pop("gold", ())))
        lists = _several(given.pop("report_columns", ()))
        columns = tuple(name.strip() for names in lists for name in names.split(",") if name.strip())
        return cls(**given, reading=reading, gold=gold, report_columns=columns)

    def as_json(self) -> dict[str, Any]:
        """The settings that shape a result. Files are left out, because a result depends only on their content."""
        left_out = {*_PATHS, "gold", "notes", "workers", "reading", "tagger_may_fall_back"}
        chosen = {name: value for name, value in vars(self).items() if name not in left_out} | self.reading._asdict()
        chosen |= {"tagger": self.portable_tagger(self.tagger), "report_columns": list(self.report_columns) or None}
        return {name: value for name, value in chosen.items() if value is not None and value is not False}

    def portable(self, path: Path) -> str:
        """The path from the output folder or else the working folder, or just its name if it lies far from both."""
        path, home = path.parent.resolve() / path.name, _HOME.resolve()
        for base in (self.out.resolve(), Path.cwd().resolve()):
            common = next((folder for folder in path.parents if base.is_relative_to(folder)), None)
            # A way through the root, or into the home folder, would spell out the whole path.
            if common and common.name and not (path.is_relative_to(home) and common in home.parents):
                return Path(os.path.relpath(path, base)).as_posix()
        root = self.input.resolve().parent
        return path.relative_to(root).as_posix() if self.input.resolve() in path.parents else path.name

    def portable_tagger(self, tagger: str) -> str:
        """A folder keeps a slash, which tells it from a tagger of the same name."""
        return f"{self.portable(Path(tagger))}/" if Path(tagger).is_absolute() else tagger

    def without_paths(self, line: str) -> str:
        """A message without the folders in which the user's files lie."""
        folders = {path.parent for path in (self.input, self.out, Path(self.tagger), *self.side_files)}
        for folder in sorted({*folders, _HOME}, key=lambda folder: -len(folder.parts)):
            if folder.is_absolute() and folder.name:
                line = line.replace(f"{folder}{os.sep}", "")
        return line

    @property
    def cache(self) -> Path:
        return self.out / CACHE

    @property
    def side_files(self) -> list[Path]:
        """The user's files other than the input."""
        return [path for path in (self.prototypes, self.roster, self.corrections, *self.gold) if path]


@cache
def resolve_settings(corpus: str, options: str) -> Settings:
    """`options` is a JSON object. Unless it names an input, it overrides the settings of the named corpus."""
    try:
        chosen = dict(json.loads(options))
        if "input" not in chosen:
            chosen = _corpus_options(corpus) | {"tagger_may_fall_back": "tagger" not in chosen} | chosen
        return Settings.from_options(chosen)
    except (json.JSONDecodeError, TypeError) as error:
        raise EntityDBError(
            f'Cannot use the options {options}: {error}. Write them as {{"model": "paper"}}.'
        ) from error


def _several(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _corpus_options(name: str) -> dict[str, Any]:
    from corpora.named import named_corpus

    corpus = named_corpus(name)
    return corpus.settings | {
        "input": corpus.input,
        "out": Path("out", name),
        "prototypes": corpus.prototypes,
        "gold": [path for path in (corpus.gold_list, corpus.labelled) if path],
        "notes": corpus.notes,
    }
