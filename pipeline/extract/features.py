"""What speaks for and against each joint between words, and each name. No feature names a word."""

import numpy as np

from entitydb.names.spans import Joint
from pipeline.extract.candidates import Candidates, numbered
from pipeline.extract.classifier import Features
from pipeline.extract.counts import Counts, Names, log_odds, mean, pooled, total
from pipeline.extract.questions import BODY, PERSON, PLACE, UNKNOWN, WIDE

# Beyond these, more says nothing new, and would lead the classifier outside what it was fitted to.
_MANY_USES, _ENOUGH_ANSWERS, _ENOUGH_SUPPORT = 40, 6, 3
_SURE, _UNDOUBTED, _NEARBY = 0.97, 0.95, 6  # chances; names on each side
_SPACED = Joint.SPACE, Joint.WRAP, Joint.LINE, Joint.SMALL_WORD


def _support(uses: np.ndarray) -> np.ndarray:
    return np.log1p(np.abs(uses), dtype=np.float32).clip(0, _ENOUGH_SUPPORT)


def joint_features(counts: Counts, right: np.ndarray) -> Features:
    """For the joints before the rows `right`. A comma has features of its own, since taggers stop at every one."""
    others = counts.candidates.joint[right] != Joint.COMMA
    yield from ((name, values * others) for name, values in _common_joints(counts, right))
    yield from _commas(counts, right)


def _common_joints(counts: Counts, right: np.ndarray) -> Features:
    candidates, tagged, word, left = counts.candidates, counts.tagged, counts.candidates.word, right - 1
    kind, pair = candidates.joint[right], numbered(word.key[left], word.key[right])
    seen, uses = counts.seen[left] & counts.seen[right], total(pair)
    one_name = (tagged.tag[left] == tagged.tag[right]) & (tagged.tag[left] > 0)
    one_person, guessed = one_name & (tagged.label[left] == PERSON), mean(pair, tagged.continues[right])
    together = pooled(pair, one_person, seen, prior=guessed)
    belief = np.where(counts.seen, tagged.personal, counts.by_word)
    lower, higher = np.minimum(belief[left], belief[right]), np.maximum(belief[left], belief[right])
    yield "constant", np.ones(len(right), np.float32)
    yield "one name", log_odds(pooled(pair, one_name, seen, prior=guessed))
    sure = one_person & (tagged.personal[left] > _SURE)
    yield "answers that are sure of one person", np.log1p(np.minimum(total(pair, sure), _ENOUGH_ANSWERS))
    yield "uses", np.log(np.minimum(uses, _MANY_USES))
    yield "guessed", log_odds(tagged.continues[right]) - log_odds(UNKNOWN)
    yield "left: guessed", log_odds(tagged.guess[left]) - log_odds(UNKNOWN)
    yield "left: opens a sentence", candidates.opens[left]
    yield "only one side personal", (lower < 0.05) & (higher > 0.5) & ~word.letter[left]
    likely = (counts.by_word > 0.5) & (candidates.ordinary < 0) & ~word.title
    yield "two likely words", np.isin(kind, _SPACED) & likely[left] & likely[right]
    for member in (Joint.LINE, Joint.WRAP, Joint.HYPHEN, Joint.GLUED, Joint.PARTICLE, Joint.SMALL_WORD):
        yield f"joint: {member.name.lower()}", kind == member
    yield "unspaced", word.unspaced[right]
    yield "a capital follows", counts.next_joint[right] > 0
    yield "right: personal", log_odds(belief[right])
    yield "left: ordinary", candidates.ordinary[left].clip(-4, 4)
    yield "left: given", word.given[left]
    yield "left: given anywhere", word.given_anywhere[left]
    yield "right: surname", word.surname_rate[right]
    for side, rows in (("left", left), ("right", right)):
        yield f"{side}: used apart", _support(total(word.key)[rows] / uses - 1)
        for field in ("letter", "title", "particle", "function"):
            yield f"{side}: {field}", getattr(word, field)[rows]
    own = total(pair, together)
    leading, following = (np.bincount(word.key[rows], together, word.key.max() + 1) for rows in (left, right))
    yield "left: leads other names", _support(leading[word.key[left]] - own)
    yield "right: follows in other names", _support(following[word.key[right]] - own)
    apart = np.minimum(following[word.key[left]], following[word.key[right]] - own).clip(0)
    yield "a hyphen between two surnames", (kind == Joint.HYPHEN) * _support(apart / uses)
    yield from _rare_joints(counts, right, uses)


def _rare_joints(counts: Counts, right: np.ndarray, uses: np.ndarray) -> Features:
    """Joints that taggers often misjudge, and of which the labelled corpora hold few."""
    candidates, word, left = counts.candidates, counts.candidates.word, right - 1
    kind, everyday, personal = candidates.joint[right], candidates.ordinary > 0, (counts.by_word > 0.5) | word.given
    inner = (kind == Joint.NICKNAME) | (kind == Joint.CONNECTOR) | ((kind == Joint.STOP) & word.particle[left])
    yield "a nickname or a connector in a name", inner & personal[left] & (personal | ~everyday)[right]
    yield "an apostrophe after a letter", (kind == Joint.BOUND) & word.letter[left] & ~word.letter[right]
    yield "a glued function word", (kind == Joint.GLUED) & word.function[right] & (word.length[right] > 1)
    first_word = (candidates.joint[left] == 0) | word.title[left - 1]
    line = (kind == Joint.LINE) & first_word & (counts.next_joint[right] == 0)
    yield "a line end within a sentence", line & ~candidates.opens[left]
    yield "a line end after a given name", line & word.given_anywhere[left] & ~candidates.after.boundary[right]
    common = everyday & (word.surname_rate == 0) & (word.length > 3)
    better_known = _support(total(word.key)[right] / uses - 1)
    yield "an everyday word before a better known one", (common & ~word.given_anywhere)[left] * better_known
    after_name = ~first_word & (candidates.joint[left] == Joint.SPACE)
    yield "an everyday word after a whole name", (everyday & (word.surname_rate == 0))[right] & after_name
    banner = common & word.shouted
    yield "a banner", (banner[left] & ~word.shouted[right]) | (banner[right] & ~word.shouted[left])


def _commas(counts: Counts, right: np.ndarray) -> Features:
    """Whether "Vennick, Orla" is one name."""
    candidates, word, left = counts.candidates, counts.candidates.word, right - 1
    comma, document = candidates.joint[right] == Joint.COMMA, candidates.rows.document[right]
    given = word.letter | word.given_anywhere | (word.given_rate > 0)
    surname = (counts.by_word > 0.15) & ~((candidates.ordinary > 0) & (word.surname_rate == 0))
    whole = np.isin(candidates.joint[left], (Joint.SPACE, Joint.STOP)) & ~word.particle[left - 1]
    inverted = comma & surname[left] & given[right] & ~whole
    yield "joint: comma", comma
    yield "a comma between a surname and a given name", inverted
    yield "a comma after no surname", comma & ~surname[left]
    yield "a comma after a whole name", comma & whole
    ends_names = np.bincount(word.key, (candidates.joint == Joint.SPACE) * np.roll(counts.by_word, 1) * ~word.letter)
    opens_names = np.bincount(word.key, (counts.next_joint == Joint.SPACE) * np.roll(counts.by_word, -1))
    closing = (ends_names > opens_names + 0.5)[word.key]
    yield "a comma before a surname", comma & closing[right]
    yield "a comma before a surname that is a given name too", inverted & closing[right] & ~closing[left]
    yield "a comma in a list of people", comma & (total(document, inverted) - inverted > 1 + total(document, comma) / 3)


def name_features(counts: Counts, names: Names) -> Features:
    candidates, tagged, word = counts.candidates, counts.tagged, counts.candidates.word
    first, last, form = names.first, names.last, names.form
    seen, own, by_word = names.sum(counts.seen) == names.size, names.mean(tagged.personal), names.mean(counts.by_word)
    by_form = pooled(form, own, seen, prior=by_word)
    by_document = pooled(names.form_in_document, own, seen, prior=by_form)
    belief, answers = np.where(seen, own, by_document), total(form, seen)
    yield "constant", np.ones(len(first), np.float32)
    yield "personal", log_odds(own) * seen
    yield "personal as a form", pooled(form, log_odds(own), seen, prior=0.0, strength=1)
    yield "personal as a form, by its answers", log_odds(by_form) * np.log1p(np.minimum(answers, _ENOUGH_ANSWERS))
    yield "personal as a stem", log_odds(counts.by_stem[last])
    yield "the most personal word", log_odds(np.maximum.reduceat(counts.by_word, first))
    yield "guessed", (guessed := log_odds(names.mean(tagged.guess)) - log_odds(UNKNOWN))
    yield "unseen", answers == 0
    yield "guessed, and unseen", guessed * (answers == 0)
    within = (tagged.tag > 0) & (tagged.tag == np.roll(tagged.tag, -1))
    yield "part of a longer entity", within[last] | within[first - 1]
    yield "a place", pooled(form, tagged.label[last] == PLACE, seen, prior=0.0)
    yield "a body", pooled(form, tagged.label[last] == BODY, seen, prior=0.0)
    never_shortened = (names.size > 1) & (total(word.key)[last] < 2 * total(form))
    doubted = (_UNDOUBTED - by_form).clip(0, 0.2) * np.log(np.minimum(total(form), _MANY_USES))
    yield "doubted, and never shortened", never_shortened * doubted
    yield "surely not personal", np.minimum(log_odds(by_document) + 2.5, 0)
    yield "seen widely", tagged.reach[first] >= WIDE
    yield "opens with a given name", word.given_anywhere[first] & (names.size > 1)
    yield "never in lower case", word.lower_case_uses[last] == 0
    yield "an acronym", word.shouted[last] & (word.length[last] < 5) & ~candidates.after.shouted[last]
    yield "uses", np.log(np.minimum(total(form), _MANY_USES))
    yield "smallness of the corpus", np.full(len(first), np.log1p(1000 / len(first)) / 4, np.float32)
    yield "words", np.log(np.minimum(names.size, 3), dtype=np.float32)
    yield "opens with a common given name", word.given_rate[first]
    yield "opens with an ordinary word", candidates.ordinary[first].clip(-4, 4) * (names.size > 1)
    yield "a listed surname", word.surname_rate[last] > 0
    yield "letters", np.log(word.length[last], dtype=np.float32) * ~word.unspaced[last]
    yield "opens with a function word", (word.function & ~word.letter)[first]
    yield "a function word alone", belief * ((word.function & ~word.letter)[first] & (names.size == 1))
    yield "no word ever taken for a person", (names.size > 1) & (names.sum(counts.by_word > 0.05) == 0)
    for field in ("unspaced", "letter"):
        yield field, getattr(word, field)[last]
    yield from _context(counts, names, belief)
    yield from _other_names(counts, names, belief)


def _context(counts: Counts, names: Names, belief: np.ndarray) -> Features:
    """Whether people stand in such a place, and in the places where this form stands elsewhere."""
    candidates, first, last, form = counts.candidates, names.first, names.last, names.form
    usual, weight = float(belief.sum() + UNKNOWN * 100) / (len(belief) + 100), 1 / np.sqrt(total(form))
    thing = pooled(form, np.isin(counts.tagged.label[last], (BODY, PLACE)), counts.seen[last], prior=0.0)

    def share_at(place: np.ndarray, values: np.ndarray, prior: float = 0.0) -> np.ndarray:
        """The form's own uses are left out, and a frequent form counts for less than its uses."""
        own = numbered(place, form)
        some, all_ = (total(place, each) - total(own, each) for each in (weight * values, weight))
        return (some + 2 * prior) / (all_ + 2)

    left, right = candidates.before.key[first], candidates.after.key[last]
    before, after = (log_odds(share_at(key, belief, usual).clip(0, 1)) - log_odds(usual) for key in (left, right))
    yield "people follow the token before its form", mean(form, before, doubt=1)
    title = candidates.word.title
    around = mean(form, before + after).clip(-2, 2) * ~title[last]  # an office stands there too
    yield "people stand where its many uses do", around * np.log(total(form).clip(1, _MANY_USES))
    yield "bodies and places follow the token before its form", mean(form, share_at(left, thing), doubt=1)
    yield "people between those tokens, less bodies and places", share_at(numbered(left, right), belief - thing)
    place = numbered(document := candidates.rows.document[first], left)
    yield "people follow that token in the document", (total(place, belief) - belief + UNKNOWN) / total(place)
    nearby = np.convolve(belief - thing, np.arange(-_NEARBY, _NEARBY + 1) != 0)[_NEARBY:-_NEARBY]
    yield "people nearby, less bodies and places", nearby.astype(np.float32) / (2 * _NEARBY)
    state = (candidates.joint == Joint.COMMA) & (counts.tagged.label == PLACE)
    yield "a town before its state", np.roll(state, -1)[last]
    listed = candidates.listed[first]
    yield "listed beside people", listed * (np.roll(belief, 1) - 0.5) + np.roll(listed * (belief - 0.5), -1)
    yield "opens its sentences", mean(form, candidates.opens[first], doubt=1)
    yield "beside a hyphen", (counts.next_joint[last] == Joint.HYPHEN) | (candidates.joint[first] == Joint.HYPHEN)
    titled = (title[first - 1] & (candidates.joint[first] > 0)) | candidates.before.cue[first]
    yield "titled", titled
    yield "titled uses", np.log1p(total(form, candidates.before.cue[first]).clip(0, _ENOUGH_SUPPORT)) * ~title[last]
    yield "speaks or owns", mean(form, (candidates.after.cue | candidates.after.grammar)[last], doubt=1)
    yield "named after", candidates.before.thing[first] | candidates.after.thing[last]
    yield "before a generation", np.roll(candidates.word.generation & (candidates.joint > 0), -1)[last]
    yield "a title before a name", title[last] & np.isin(counts.next_joint[last], (Joint.SPACE, Joint.STOP))
    yield "a title's modifier", title[last] & candidates.word.modifier[last]
    cut_off = (counts.next_joint[last] == Joint.SPACE) | (candidates.joint[first] == Joint.SPACE) & ~titled
    everyday = (names.size == 1) & (candidates.ordinary[last] > 0) & (candidates.word.surname_rate[last] == 0)
    yield "an everyday word beside a capital", cut_off * everyday * belief
    inverted = names.sum(candidates.joint == Joint.COMMA) > (candidates.joint[first] == Joint.COMMA)
    yield "inverted, by the others in its document", inverted * _support(total(document, inverted))
    yield "a stated alias", total(names.form_in_document, candidates.alias[first] * np.roll(belief, 1)).clip(0, 1)
    institution = candidates.word.institution[last] & ~candidates.word.given[first]
    yield "ends in a word for a place", institution & (names.size > 1)


def _other_names(counts: Counts, names: Names, belief: np.ndarray) -> Features:
    """How often a name's last word ends the other names of people."""
    candidates, word, first, last = counts.candidates, counts.candidates.word, names.first, names.last
    titles, full = names.sum(word.title) == names.size, names.size > 1

    def others(uses: np.ndarray, *, in_document: bool = False) -> np.ndarray:
        key, form = (candidates.in_document, names.form_in_document) if in_document else (word.key, names.form)
        return _support(total(key[last], uses) - total(form, uses))

    people = belief * (full & ~titles)
    yield "a surname", others(people)
    yield "a surname in its documents", mean(names.form, surname := others(people, in_document=True), doubt=1)
    opens = np.bincount(word.key[first], people, word.key.max() + 1)[word.key[last]]
    yield "a given name", ~full * opens / total(word.key)[last]
    yield "used alone in its documents", mean(names.form, others(belief * ~full, in_document=True), doubt=1)
    alone = ~full & (counts.next_joint[last] == 0) & ~candidates.before.grammar[first] & ~candidates.before.thing[first]
    yield "introduced", alone * np.minimum(surname, 0.5)
    after_given_name = others(np.maximum(people, full & ~titles & word.given_anywhere[first]), in_document=True)
    yield "introduced, though a title", alone * titles * np.minimum(after_given_name, 0.5)
    yield "a title that is no surname", belief * (titles & (surname < 0.3) & (word.surname_rate[last] == 0))
    shorter = word.shorter[last]
    inflected = np.bincount(word.key[last], people, shorter.max() + 1)[shorter]
    yield "a surname with an ending and an article", np.minimum(inflected, 1) * candidates.before.grammar[first]
    longer = np.bincount(shorter, belief, word.key.max() + 1)
    yield "a person with an ending", _support(longer[word.key[last]])
    yield "somebody's initials", _bearers_of_initials(candidates, names, belief)


def _bearers_of_initials(candidates: Candidates, names: Names, belief: np.ndarray) -> np.ndarray:
    """For three capitals that take no article, the uses of people's names of three words that they fit."""
    word, long = candidates.word, np.flatnonzero(names.size == 3)
    letters = word.opening[names.first]
    letters[long] = sum(word.opening[names.first[long] + at] >> 16 << 8 * (2 - at) for at in range(3))
    short = (names.sum(word.length) == 3) & (word.shouted | word.letter)[names.first]
    chosen = np.flatnonzero(short | (names.size == 3))
    bearers = np.zeros(len(belief), np.float32)
    bearers[chosen] = total(np.unique(letters[chosen], return_inverse=True)[1], ((belief > 0.5) & ~short)[chosen])
    short &= mean(names.form, candidates.before.grammar[names.first]) < 0.2
    return np.sqrt(3 * bearers / total(names.form)).clip(0, 1) * short
