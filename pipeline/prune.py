"""Marks the names that are too rare or too long to shape the table (Eisenstein et al. 2011, section 6)."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from entitydb.mention import Mention

MIN_COUNT = 4
MAX_TOKENS = 7


def prune(
    mentions: Callable[[], Iterable[Mention]], *, min_count: int = MIN_COUNT, max_tokens: int = MAX_TOKENS
) -> tuple[Iterator[Mention], dict[str, int]]:
    """Every mention, with `pruned` set to "long" or "rare" where it applies, and the count of each outcome."""
    written = Counter(mention.text for mention in mentions())
    strings: Counter[tuple[str, ...]] = Counter()
    for text, count in Counter(mention.text for mention in mentions() if not mention.repeated).items():
        strings[tuple(text.split())] += count

    def reason(tokens: tuple[str, ...]) -> str:
        return "long" if len(tokens) > max_tokens else "rare" if strings[tokens] < min_count else ""

    reasons = {text: reason(tuple(text.split())) for text in written}
    labels = {"": "kept", "rare": f"seen fewer than {min_count} times", "long": f"longer than {max_tokens} tokens"}
    counts = dict.fromkeys(labels.values(), 0)
    for text, count in written.items():
        counts[labels[reasons[text]]] += count
    return (mention._replace(pruned=reasons[mention.text]) for mention in mentions()), counts
