import pytest

from corpora.document import Span
from pipeline.track.linking.features import candidate_antecedents
from pipeline.track.linking.profiles import profile_mentions
from pipeline.track.mentions import locate_mentions

STORY = (
    "Maria Okafor visited Lisbon on Monday. She met her brother at the airport, and he drove her to a hotel. "
    '"I love this city," the senator said.'
)


def chains(text, spans):
    grouped = {}
    for span in spans:
        grouped.setdefault(span.entity, []).append(text[span.start : span.end])
    return list(grouped.values())


def span_of(text, phrase, mention_type="PER", level="NOM"):
    return Span(text.index(phrase), text.index(phrase) + len(phrase), mention_type, level)


def test_finds_types_levels_and_nested_mentions(analyser, tracker):
    found = {
        (STORY[span.start : span.end], span.type, span.level) for span in tracker.find(analyser.passages(STORY)).spans
    }
    assert found >= {
        ("Maria Okafor", "PER", "NAM"),
        ("Lisbon", "GPE", "NAM"),
        ("her", "PER", "PRO"),
        ("her brother", "PER", "NOM"),
        ("the airport", "FAC", "NOM"),
    }


def test_chains_follow_gender_and_quotation(analyser, tracker):
    found = chains(STORY, tracker.find(analyser.passages(STORY)).spans)
    assert ["Maria Okafor", "She", "her", "her", "I", "the senator"] in found
    assert ["her brother", "he"] in found


def test_line_breaks_and_odd_spaces_change_nothing_but_offsets(analyser, tracker):
    wrapped = "  " + STORY.replace("Maria ", "Maria\r\n").replace("met ", "met\u00a0 \t")
    found = chains(wrapped, tracker.find(analyser.passages(wrapped)).spans)
    plain = chains(STORY, tracker.find(analyser.passages(STORY)).spans)
    assert [[" ".join(text.split()) for text in chain] for chain in found] == plain


@pytest.mark.parametrize("text", ["", " \n", "...", "\u200b", "\x00", "\ud83d", "It rained.", "x" * 17_000])
def test_text_without_mentions(analyser, tracker, text):
    assert tracker.find(analyser.passages(text)).spans == []


def test_given_mentions_come_back_in_order_whatever_entity_they_claim(analyser, tracker):
    given = [
        span_of(STORY, "She", None, None),
        span_of(STORY, "Lisbon", "VEH"),
        span_of(STORY, "Maria Okafor", level="NAM"),
    ]
    linked = tracker.link(analyser.passages(STORY), given).spans
    assert [span[:4] for span in linked] == [span[:4] for span in given]
    assert linked[0].entity == linked[2].entity != linked[1].entity
    assert tracker.link(analyser.passages(STORY), [span._replace(entity="x") for span in given]).spans == linked


def test_a_chain_crosses_passages(analyser, tracker, monkeypatch):
    monkeypatch.setattr("pipeline.track.analysis._PASSAGE_CHARACTERS", 200)
    text = f"{STORY}\n\nThe next day was cold and wet from dawn to dusk. Okafor flew home."
    assert len(list(analyser.passages(text))) == 2
    assert chains(text, tracker.find(analyser.passages(text)).spans)[0][-1] == "Okafor"


def test_nested_mentions_have_their_own_heads(analyser):
    text = "The mayor of Oslo thanked Ana and Tom."
    (passage,) = analyser.passages(text)
    spans = [span_of(text, phrase) for phrase in ("The mayor of Oslo", "Oslo", "Ana and Tom", "Ana", "Tom")]
    heads = [passage.words[mention.head] for mention in locate_mentions(passage, spans)]
    assert heads == ["mayor", "Oslo", "and", "Ana", "Tom"]


def test_candidates_are_bounded_but_reach_a_distant_namesake(analyser):
    text = "Okafor left. " + "Ruiz ran. " * 200 + "Okafor came back."
    (passage,) = analyser.passages(text)
    spans = [Span(int(passage.starts[n]), int(passage.ends[n]), "PER", "NAM") for n in range(0, 604, 3)]
    candidates = candidate_antecedents(profile_mentions([(passage, spans)]))
    assert candidates.shape[1] < 80
    assert 0 in candidates[-1]


def test_short_texts_are_analysed_together_as_they_are_alone(analyser):
    texts = [STORY, " ", STORY * 8, "She left."]
    together = [[passage.relations for passage in passages] for passages in analyser.analyse(texts)]
    assert together == [[passage.relations for passage in analyser.passages(text)] for text in texts]
