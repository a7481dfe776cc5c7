"""Gathers the scores that go into metrics.json."""

from collections.abc import Iterable, Sequence, Set
from typing import Any

from corpora.document import Document
from corpora.gold import GoldList
from entitydb.table import Table
from pipeline.evaluate.absence import absent_people
from pipeline.evaluate.b_cubed import score_links
from pipeline.evaluate.matching import precision_and_recall, tokens
from pipeline.evaluate.single_link import precision_at, single_link_curve


def evaluate(
    table: Table,
    *,
    gold_list: GoldList | None = None,
    labelled: Iterable[Document] | None = None,
    documents: Iterable[Document] | None = None,
    entity_type: str = "PER",
) -> dict[str, Any]:
    """B-cubed against `labelled`, and under "gold_list" the paper's scores for the people named in `documents`."""
    metrics: dict[str, Any] = {"model": table.diagnostics.get("model", "default")}
    if labelled is not None:
        metrics |= score_links(table.links, labelled, entity_type=entity_type)
    if gold_list is not None:
        metrics["gold_list"] = _score_rows(table, gold_list, documents)
    return metrics


def _score_rows(table: Table, gold_list: GoldList, documents: Iterable[Document] | None) -> dict[str, Any]:
    absent = [] if documents is None else absent_people(gold_list.people, (document.text for document in documents))
    reference = [tokens(person.tokens) for person in gold_list.people if person not in absent]
    # The baseline sees only the names that were not pruned, so rows made of pruned names alone are set aside.
    kept = [link for link in table.links if not link.mention.pruned and link.mention.level == "NAM"]
    curve = single_link_curve((" ".join(link.mention.text.split()) for link in kept), reference)

    def scores(rows: Sequence[Set[str]]) -> dict[str, Any]:
        point = precision_and_recall([row for row in rows if row], reference)
        to_beat = precision_at(curve, point["recall"])
        return point | {"baseline_precision": to_beat, "beyond_baseline": point["precision"] > to_beat}

    linked = {link.entity_id for link in kept}
    rows = [tokens(entity.fields.values()) for entity in table.entities if entity.entity_id in linked]
    return scores(rows) | {
        "empty_rows": rows.count(frozenset()),
        "people": len(reference),
        "absent": [person.name for person in absent],
        "chains": [scores([tokens(row) for row in run["rows"]]) for run in table.diagnostics.get("by_chain", [])],
        "baseline": curve,
    }
