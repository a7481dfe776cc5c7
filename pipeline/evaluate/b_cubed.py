"""B-cubed (Bagga and Baldwin 1998) of a table's links against labelled documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from corpora.document import Document, Span
from entitydb.table import Link


class Answer(NamedTuple):
    """A labelled name, and the entity that it was given. One that was missed or left unlinked has none."""

    doc_id: str
    person: str
    entity: str


def score_links(links: Iterable[Link], labelled: Iterable[Document], *, entity_type: str) -> dict[str, Any]:
    """Over the names of this type that carry an identity: by mention, by person, and for those in several documents."""
    by_document = defaultdict(list)
    for link in links:
        if link.mention.level == "NAM" and link.mention.origin == "text":
            by_document[link.mention.doc_id].append(link)
    answers = [
        Answer(document.id, span.entity, _entity_over(span, by_document[document.id]))
        for document in labelled
        for span in document.mentions or ()
        if (span.type, span.level) == (entity_type, "NAM") and span.entity is not None
    ]
    documents = Counter(person for _, person in {(answer.doc_id, answer.person) for answer in answers})
    return {
        "mentions": len(answers),
        "people": len(documents),
        "b3": b_cubed(answers),
        "b3_by_person": b_cubed(answers, by_person=True),
        "recurring_b3": b_cubed([answer for answer in answers if documents[answer.person] > 1]),
    }


def b_cubed(answers: Sequence[Answer], *, by_person: bool = False) -> dict[str, float] | None:
    """None with nothing to score. `by_person` gives each person, not each mention, the same weight."""
    if not answers:
        return None
    person_size = Counter(answer.person for answer in answers)
    entity_size = Counter(answer.entity for answer in answers)
    both = Counter((answer.person, answer.entity) for answer in answers)
    precision = recall = 0.0
    for _, person, entity in answers:
        weight = 1 / (len(person_size) * person_size[person]) if by_person else 1 / len(answers)
        right, given = (both[person, entity], entity_size[entity]) if entity else (1, 1)
        precision += weight * right / given
        recall += weight * right / person_size[person]
    scores = {"precision": precision, "recall": recall, "f1": 2 / (1 / precision + 1 / recall)}
    return {name: round(score, 4) for name, score in scores.items()}


def _entity_over(span: Span, links: Iterable[Link]) -> str:
    """The entity of the link that overlaps the span most. A tie goes to the id that sorts last as text."""
    overlapping = [
        (min(mention.end, span.end) - max(mention.start, span.start), "" if entity is None else str(entity))
        for mention, entity, *_ in links
        if mention.start < span.end and span.start < mention.end
    ]
    return max(overlapping)[1] if overlapping else ""
