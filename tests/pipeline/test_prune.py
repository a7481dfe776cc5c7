from entitydb.mention import Mention
from pipeline.prune import prune


def pruned(texts, **limits):
    mentions = [Mention("doc", start, start + 1, text) for start, text in enumerate(texts)]
    marked, counts = prune(lambda: mentions, **limits)
    marked = list(marked)
    assert [mention._replace(pruned="") for mention in marked] == mentions
    return {mention.text: mention.pruned for mention in marked}, counts


def test_the_papers_limits():
    seven, eight = "a b c d e f g", "a b c d e f g h"
    reasons, counts = pruned(["Quill"] * 4 + ["Vennick"] * 3 + [seven, eight] * 5)
    assert reasons == {"Quill": "", "Vennick": "rare", seven: "", eight: "long"}
    assert counts == {"kept": 9, "seen fewer than 4 times": 3, "longer than 7 tokens": 5}


def test_a_name_broken_over_a_line_counts_with_the_others():
    reasons, _ = pruned(["Yara Quill", "Yara\nQuill", "Yara\u00a0Quill"], min_count=3)
    assert set(reasons.values()) == {""}
