import random
import re
import textwrap

from corpora.document import Document, Participant
from entitydb.mention import Mention
from pipeline.repeats import find_repeats

NAMES = re.compile("Orla Vennick|Pellory|Halvorne")
WORDS = ["harbour", "council", "voted", "ferry", "budget", "winter", "storm", "repair", "school", "bridge", "market"]


def prose(seed, sentences=8):
    rng = random.Random(seed)
    return " ".join(" ".join(rng.choices(WORDS, k=rng.randint(10, 16))).capitalize() + "." for _ in range(sentences))


STORY = f"{prose(1)} Orla Vennick spoke. {prose(2)}"


def found(*documents, **options):
    """Each document's names as (repeated, counted), and the copies."""
    mentions = [
        Mention(each.id, *match.span(), match[0], origin=origin)
        for each in documents
        for origin, text in (
            ("text", each.text),
            ("title", each.title or ""),
            *((p.role, p.name) for p in each.participants),
        )
        for match in NAMES.finditer(text)
    ]
    repeats = find_repeats(documents, mentions, **options)
    rows = list(zip(mentions, repeats.repeated, repeats.counted, strict=True))
    flags = {each.id: [row[1:] for row in rows if row[0].doc_id == each.id] for each in documents}
    return flags, repeats.copies


FIRST, REPRINTED, REPEATED = (False, True), (True, True), (True, False)


def test_a_wire_story_counts_once_for_each_source_from_its_earliest_date():
    edited = f"LONDON - {STORY.replace('.', '!', 2)} Reporting by a desk."
    documents = [
        Document("again", STORY, "2020-01-03", "Post"),
        Document("reprint", edited, "2020-01-02", "Post"),
        Document("first", STORY, "2020-01-01", "Herald"),
    ]
    flags, copies = found(*documents)
    assert flags == {"first": [FIRST], "reprint": [REPRINTED], "again": [REPEATED]}
    assert copies == {"reprint": ("first", True), "again": ("first", False)}
    flags, copies = found(*documents, count_all=True)
    assert (flags["again"], copies["again"]) == ([REPRINTED], ("first", True))


def test_a_copy_that_adds_a_name_is_counted_for_that_name():
    flags, copies = found(Document("a", STORY), Document("b", f"{STORY} Pellory disagreed."))
    assert (flags["b"], copies) == ([REPEATED, FIRST], {"b": ("a", True)})


def test_a_set_phrase_and_a_short_entry_on_another_day_are_no_repeats():
    phrase = "said the speaker of the harbour council, Orla Vennick, in a statement on Monday"
    documents = [Document(str(n), f"{prose(n)} {phrase} {prose(-n - 9)}") for n in range(3)]
    documents += [Document(day, "Walked with Pellory.", day) for day in ("2020-01-01", "2020-01-02")]
    flags, copies = found(*documents)
    assert ([*flags.values()], copies) == ([[FIRST]] * 5, {})


def reply(doc_id, own, original, **fields):
    text = f"{own}\n\n" + textwrap.indent(textwrap.fill(original, 30), "> ")
    return Document(doc_id, text.replace("Orla\n> ", "Orla "), quoted=((len(own), len(text) + 9),), **fields)


def test_a_quoted_reply_repeats_its_original_even_if_that_is_short_or_comes_later():
    short, sender = "Could you ask Pellory about the budget for the winter ferry?", (Participant("sender", "Ann"),)
    flags, copies = found(
        reply("long reply", "Halvorne agrees.", STORY),
        reply("short reply", "Yes.", short),
        reply("lone quotation", "No.", "Halvorne has left the building for good, they say."),
        Document("long", STORY, participants=sender),
        Document("short", short, participants=sender),
    )
    assert flags["long reply"] == [FIRST, REPEATED]
    assert flags["short reply"] == [REPEATED]
    assert flags["long"] == flags["short"] == flags["lone quotation"] == [FIRST]
    assert all(copy.counted for copy in copies.values())


def test_a_footer_counts_once_where_a_source_repeats_it():
    def posts(source, count):
        seeds = range(len(source) * 100, len(source) * 100 + count)
        return [Document(f"{source}{n}", f"{prose(n)}\nPosted by Pellory\n", source=source) for n in seeds]

    flags, _ = found(*posts("Herald", 6), *posts("Post", 2))
    assert [*flags.values()] == [[FIRST], *[[REPEATED]] * 5, [FIRST], [FIRST]]


def test_a_message_sent_on_to_another_is_one_more_message_with_a_repeated_text_and_subject():
    def message(doc_id, recipient, title):
        return Document(doc_id, STORY, title=title, participants=(Participant("recipient", recipient),))

    sent = message("a", "Pellory", "On Halvorne"), message("b", "Halvorne", "Fwd: On Halvorne")
    flags, copies = found(*sent, sent[0]._replace(id="c"))
    assert flags == {"a": [FIRST] * 3, "b": [REPEATED, REPEATED, FIRST], "c": [REPEATED] * 3}
    assert copies == {"c": ("a", False)}
