from corpora.document import Document, Span
from entitydb.mention import Mention
from entitydb.table import Link, Table
from pipeline.track.joining import join_chains
from pipeline.track.tracked import Tracked


def join(text, names, chains, antecedents=None):
    """The (text, level, row) of each link added. By default each phrase points to the last name before it."""

    def extent(phrase):
        return text.index(phrase), text.index(phrase) + len(phrase)

    links = [Link(Mention("d", *extent(name), name, "2020-01-02", 3), row, 0.9) for name, row in names.items()]
    spans = [Span(*extent(phrase), "PER", level, str(n)) for n, chain in enumerate(chains) for phrase, level in chain]
    pointers = [[(at, 0.9) for at in range(n) if at == 0 or spans[at].level == "NAM"][-1:] for n in range(len(spans))]
    tracked = Tracked(Document("d", text, mentions=tuple(spans)), antecedents or pointers)
    table = join_chains(Table((), [], links, 9), [tracked])
    assert table.links[: len(links)] == links
    added = table.links[len(links) :]
    assert all(link.mention[4:6] == ("2020-01-02", 3) and 0 < link.probability < 0.9 for link in added)
    return [(link.mention.text, link.mention.level, link.entity_id) for link in added]


def test_pronouns_and_descriptions_take_the_row_of_their_name():
    chain = [("Senator Ana Ruiz", "NAM"), ("her", "PRO"), ("the lawmaker's", "NOM")]
    added = join("Senator Ana Ruiz said her bill kept the lawmaker's seat.", {"Ana Ruiz": 4}, [chain])
    assert added == [("her", "PRO", 4), ("the lawmaker", "NOM", 4)]


def test_a_mention_may_take_the_row_of_a_later_name():
    chain = [("The mayor", "NOM"), ("her", "PRO"), ("Ana Ruiz", "NAM")]
    added = join("The mayor lost her seat. Ana Ruiz is 60.", {"Ana Ruiz": 4}, [chain], [[(2, 0.9)], [(2, 0.9)], []])
    assert added == [("The mayor", "NOM", 4), ("her", "PRO", 4)]


def test_a_chain_over_two_rows_merges_neither():
    chain = [("Ruiz", "NAM"), ("she", "PRO"), ("Okafor", "NAM"), ("his", "PRO")]
    added = join("Ruiz said she met Okafor at his desk.", {"Ruiz": 1, "Okafor": 2}, [chain])
    assert added == [("she", "PRO", 1), ("his", "PRO", 2)]


def test_a_phrase_that_merely_holds_a_name_is_someone_else():
    text = "Ruiz's brother said he left."
    assert join(text, {"Ruiz": 1}, [[("Ruiz's brother", "NOM"), ("he ", "PRO")]]) == []
    text = "A friend of Ruiz said he left."
    assert join(text, {"Ruiz": 1}, [[("A friend of Ruiz", "NOM"), ("he", "PRO")]]) == []


def test_a_description_that_ends_in_the_name_is_not_counted_twice():
    chain = [("Goalkeeper Ana Ruiz", "NOM"), ("she", "PRO")]
    assert join("Goalkeeper Ana Ruiz said she won.", {"Ana Ruiz": 1}, [chain]) == [("she", "PRO", 1)]


def test_groups_and_names_of_nobody_add_nothing():
    assert join("Ruiz said they won.", {"Ruiz": 1}, [[("Ruiz", "NAM"), ("they", "PRO")]]) == []
    assert join("Ruiz said she won.", {"Ruiz": None}, [[("Ruiz", "NAM"), ("she", "PRO")]]) == []


def test_an_unlikely_link_is_not_counted():
    assert join("Ruiz said she won.", {"Ruiz": 1}, [[("Ruiz", "NAM"), ("she", "PRO")]], [[], [(0, 0.5)]]) == []


def test_two_names_of_one_row_add_up():
    chains = [[("Ana", "NAM")], [("Ruiz", "NAM"), ("she", "PRO")]]
    pointers = [[], [], [(0, 0.45), (1, 0.45)]]
    assert join("Ana won. Ruiz said she ran.", {"Ana": 1, "Ruiz": 1}, chains, pointers) == [("she", "PRO", 1)]
    assert join("Ana won. Ruiz said she ran.", {"Ana": 1, "Ruiz": 2}, chains, pointers) == []


def test_a_name_that_the_table_lacks_follows_the_one_before_it():
    chain = [("Ana Ruiz", "NAM"), ("RUIZ", "NAM"), ("she", "PRO")]
    assert join("Ana Ruiz won. RUIZ said she ran.", {"Ana Ruiz": 1}, [chain]) == [("she", "PRO", 1)]
