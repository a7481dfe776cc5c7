"""Divides dated mentions into the epochs over which prominence drifts."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from entitydb.database.periods import period_of
from entitydb.mention import Mention


def bucket(
    mentions: Callable[[], Iterable[Mention]], *, epochs: int | str = 5
) -> tuple[Iterator[Mention], dict[str, Any]]:
    """Every mention with its epoch, and what the epochs are."""
    epoch_of, summary = epochs_of(((mention.date, mention.doc_id) for mention in mentions()), epochs=epochs)
    return (mention._replace(epoch=epoch_of.get(mention.date)) for mention in mentions()), summary


def epochs_of(
    mentions: Iterable[tuple[str | None, str]], *, epochs: int | str
) -> tuple[dict[str | None, int], dict[str, Any]]:
    """From each mention's date and document: each day's epoch, and what the epochs are.

    A number of epochs share the documents about equally, and a day is never split. A unit such as "month" gives
    calendar periods. Either way no epoch is empty, and an undated mention has none.
    """
    documents = Counter(mentions)
    days = dict(sorted(Counter(day for day, _ in documents if day).items()))
    labels = [period_of(day, epochs).label for day in days] if isinstance(epochs, str) else _shares(days, epochs)
    groups: dict[object, list[str]] = {}
    for day, label in zip(days, labels, strict=True):
        groups.setdefault(label, []).append(day)
    epoch_of: dict[str | None, int] = {day: epoch for epoch, group in enumerate(groups.values()) for day in group}
    summary = {
        "epochs": len(groups),
        "undated mentions": sum(count for (day, _), count in documents.items() if not day),
        "dates": [f"{group[0]} to {group[-1]}" for group in groups.values()],
    }
    return epoch_of, summary


def _shares(days: dict[str, int], epochs: int) -> list[int]:
    """Each day's epoch. One closes when it has its share of the documents left, or when only enough days remain."""
    labels, epoch, held, left = [], 0, 0, sum(days.values())
    for days_left, count in zip(range(len(days), 0, -1), days.values(), strict=True):
        epochs_left = epochs - epoch
        if held and epochs_left > 1 and (held + count / 2 > left / epochs_left or days_left < epochs_left):
            epoch, held, left = epoch + 1, 0, left - held
        held += count
        labels.append(epoch)
    return labels
