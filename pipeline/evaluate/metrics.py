"""The scores that go into metrics.json, and the few lines of them that end a run."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from corpora.document import Document
from corpora.options import Note, unheard
from corpora.readers import read_gold
from corpora.readers.lists import GoldList
from entitydb.errors import EntityDBError
from entitydb.table import Table
from pipeline.evaluate.b_cubed import score_links

METRICS, FIGURE = "metrics.json", "figure2.png"


def read_golds(paths: Sequence[Path]) -> tuple[GoldList | None, list[Document] | None]:
    """The gold list and the labelled documents among the files."""
    golds = [read_gold(path) for path in paths]
    if len({type(gold) for gold in golds}) < len(golds):
        raise EntityDBError("--gold was given two files of one kind. Give one gold list, one labelled file, or both.")
    gold_list = next((gold for gold in golds if isinstance(gold, GoldList)), None)
    return gold_list, next((gold for gold in golds if isinstance(gold, list)), None)


def score(
    table: Table, paths: Sequence[Path], folder: Path, *, texts: Mapping[str, str] | None, note: Note = unheard
) -> list[str]:
    """Write the scores against the gold files and, for a gold list, the figure. Returns their `headlines`."""
    gold_list, labelled = read_golds(paths)
    read = {*(link.mention.doc_id for link in table.links), *(texts or ())}
    if absent := [document.id for document in labelled or () if document.id not in read]:
        # The names of a document that was never read count as missed, which looks like a poor score.
        if len(absent) == len(labelled or ()):
            raise EntityDBError(
                f"No labelled document of --gold is in the input: none there has an id such as {absent[0]!r}. "
                "Give labels of this input, or name its ids with --id-column. Finished stages are kept."
            )
        if texts is not None:
            note(f"Labelled documents not in the input, whose names count as missed: {len(absent):,}.")
    metrics = evaluate(table, gold_list=gold_list, labelled=labelled, texts=None if texts is None else texts.values())
    (folder / METRICS).write_text(json.dumps(metrics, indent=2) + "\n", encoding="utf-8", newline="\n")
    if gold_list:
        from pipeline.evaluate.gold_list import draw_figure

        draw_figure(metrics, folder / FIGURE)
    return headlines(metrics)


def read_scores(folder: Path) -> dict[str, Any]:
    """What `score` left in the folder, if anything, as the report takes it."""
    metrics, figure = folder / METRICS, folder / FIGURE
    return {
        "metrics": json.loads(metrics.read_bytes()) if metrics.exists() else None,
        "figure": figure if figure.exists() else None,
    }


def evaluate(
    table: Table,
    *,
    gold_list: GoldList | None = None,
    labelled: Iterable[Document] | None = None,
    texts: Iterable[str] | None = None,
) -> dict[str, Any]:
    """B-cubed against `labelled`, and under "gold_list" the paper's scores for the people named in `texts`."""
    metrics: dict[str, Any] = {"model": table.diagnostics.get("model", "default")}
    if labelled is not None:
        metrics |= score_links(table.links, labelled, entity_type=table.entity_type)
    if gold_list is not None:
        from pipeline.evaluate.gold_list import score_rows

        metrics["gold_list"] = score_rows(table, gold_list, texts)
    return metrics


def headlines(metrics: dict[str, Any]) -> list[str]:
    lines = _gold_list_lines(metrics["gold_list"]) if "gold_list" in metrics else []
    if metrics.get("b3"):
        b3 = metrics["b3"]
        lines.append(
            f"B-cubed on {metrics['mentions']:,} labelled names: F1 {b3['f1']:.3f} "
            f"(precision {b3['precision']:.3f}, recall {b3['recall']:.3f})."
        )
    elif "b3" in metrics:
        lines.append("No B-cubed: the labelled documents have no names of this type with an entity.")
    return lines


def _gold_list_lines(scores: dict[str, Any]) -> list[str]:
    if not scores["people"]:
        return ["No score against the gold list: the text names none of its people."]
    side = "beyond" if scores["beyond_baseline"] else "not beyond"
    reach = f"precision {scores['baseline_precision']:.3f} at" if scores["baseline_precision"] else "never reaches"
    lines = [
        f"Gold list of {scores['people']}: precision {scores['precision']:.3f}, recall {scores['recall']:.3f}, "
        f"{side} the single-link baseline ({reach} that recall)."
    ]
    if scores["empty_rows"]:
        lines.append(f"That scores {scores['rows']:,} rows. Another {scores['empty_rows']:,} have no agreed word.")
    if scores["absent"]:
        lines.append(f"Left out of the score, as the text never names them: {', '.join(scores['absent'])}.")
    return lines
