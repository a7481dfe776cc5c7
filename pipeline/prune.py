"""Marks the names that are too rare or too long to shape the table (Eisenstein et al. 2011, section 6)."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from entitydb.mention import Mention

MIN_COUNT = 4
MAX_TOKENS = 7


def prune(mentions: Callable[[], Iterable[Mention]], **limits: int) -> tuple[Iterator[Mention], dict[str, int]]:
    """Every mention, with `pruned` set to "long" or "rare" where it applies, and the count of each outcome."""
    reasons, counts = pruned_names(((mention.text, mention.repeated) for mention in mentions()), **limits)
    return (mention._replace(pruned=reasons[mention.text]) for mention in mentions()), counts


def pruned_names(
    names: Iterable[tuple[str, bool]], *, min_count: int = MIN_COUNT, max_tokens: int = MAX_TOKENS
) -> tuple[dict[str, str], dict[str, int]]:
    """From each mention's text and whether it is repeated: why each text is pruned, and the count of each outcome."""
    written = Counter(names)
    strings: Counter[tuple[str, ...]] = Counter()
    for (text, is_repeated), count in written.items():
        strings[tuple(text.split())] += count * (not is_repeated)

    def reason(tokens: tuple[str, ...]) -> str:
        return "long" if len(tokens) > max_tokens else "rare" if strings[tokens] < min_count else ""

    reasons = {text: reason(tuple(text.split())) for text, _ in written}
    labels = {"": "kept", "rare": f"seen fewer than {min_count} times", "long": f"longer than {max_tokens} tokens"}
    counts = dict.fromkeys(labels.values(), 0)
    for (text, _), count in written.items():
        counts[labels[reasons[text]]] += count
    return reasons, counts
