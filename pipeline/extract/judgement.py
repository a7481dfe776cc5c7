"""The classifier's judgement of a corpus's candidates, with the few things of which the grammar is surer than it."""

from collections import defaultdict

import numpy as np

from entitydb.names.language import Language
from entitydb.names.parts import split_name
from entitydb.names.spans import Joint, Span, alias_after, inverted_names
from pipeline.extract.candidates import Candidates
from pipeline.extract.classifier import Classifier
from pipeline.extract.features import MANY_USES, Counts, Names, joint_features, name_features, numbered, pooled, total
from pipeline.extract.questions import PERSON, PLACE, Tagged

_SURE, _LIKELY = 0.92, 0.85  # a tagger's answer, and the chance of a person where a rule decides
_LEAST_ALIAS, _LEAST_SURNAME = 0.01, 0.15  # the chance of a person that is enough after a cue, and before a comma
_NEVER, _BETTER_KNOWN = 0.05, 10
_SHORTEST_LIST, _MOST_WORDS = 4, 8


class Judgement:
    """`joined` is each row's chance of going on from the row before, and `personal` each name's of being a person's."""

    def __init__(self, candidates: Candidates, tagged: Tagged, classifier: Classifier) -> None:
        self._candidates, self._tagged = candidates, tagged
        self._overrule_places()
        self.counts = Counts(candidates, tagged)
        self.joined = np.zeros(len(candidates), np.float32)
        if len(right := np.flatnonzero(candidates.joint)):
            self.joined[right] = classifier.joints.probabilities(joint_features(self.counts, right))
        self._settle_joints()
        self.names = names = Names(candidates, self.joined > 0.5)
        self.personal = classifier.people.probabilities(name_features(self.counts, names))
        self._settle_names()
        longest = _MOST_WORDS * (1 + candidates.word.unspaced[names.first])
        # Words that merely look like names, and that the tagger has never once taken for one, make no person.
        never = (names.size > 1) & (np.maximum.reduceat(self.counts.by_word, names.first) < _NEVER)
        self.personal[never] /= 2
        self.personal *= (names.mean(candidates.word.generation) < 1) & (names.size <= longest)

    @property
    def doubt(self) -> np.ndarray:
        """Each name's chance of being judged wrongly, or of being a person who is cut wrongly."""
        cut = np.append(np.minimum(self.joined, 1 - self.joined), 0)
        worst = np.maximum(np.maximum.reduceat(cut[:-1], self.names.first), cut[self.names.last + 1])
        return np.maximum(np.minimum(self.personal, 1 - self.personal), self.personal * worst)

    def people_in(self, number: int, text: str, tongue: Language) -> dict[Span, float]:
        """The bare spans of a document's people, and the probability of each."""
        candidates, names = self._candidates, self.names
        offset = candidates.offsets[number]
        low, high = np.searchsorted(names.first, candidates.first_rows[number : number + 2])
        kept = low + np.flatnonzero(self.personal[low:high] > _LEAST_ALIAS)
        starts, ends = candidates.start[names.first[kept]] - offset, candidates.end[names.last[kept]] - offset
        found: dict[Span, float] = {}
        alias, aliases = None, set()
        for start, end, chance in zip(starts.tolist(), ends.tolist(), self.personal[kept].tolist(), strict=True):
            if start == alias:
                aliases.add(text[start:end])
            if chance > 0.5 or text[start:end] in aliases:
                found[start, end] = round(chance if chance > 0.5 else _LIKELY, 3)
                alias = alias_after(text, end, tongue)
        if inverted := self._inverted(number, text, tongue):
            covered = {place for start, end in inverted for place in range(start, end)}
            found = {span: p for span, p in found.items() if covered.isdisjoint((span[0], span[1] - 1))} | inverted
        return found

    def _overrule_places(self) -> None:
        """A given name and a rare word are no place if the document also uses that word alone, like a surname."""
        candidates, tagged, word = self._candidates, self._tagged, self._candidates.word
        joined = (candidates.joint > 0) & (candidates.joint < Joint.PARTICLE)
        last, place = ~np.roll(joined, -1), tagged.label == PLACE
        opening = place & word.given_anywhere & ~joined & ~word.function & (candidates.ordinary < 0)
        ending = place & last & (candidates.joint == Joint.SPACE) & np.roll(opening, 1) & ~candidates.before.thing
        ending &= (word.lower_case_uses == 0) & ~word.institution & ~word.shouted
        if ending.any():
            use, alone = numbered(candidates.document, word.key), last & ~joined
            ending &= total(use, alone) > 0
            rows = ending | np.roll(ending, -1) | (alone & place & (total(use, ending) > 0))
            tagged.label[rows], tagged.personal[rows] = PERSON, _LIKELY

    def _settle_joints(self) -> None:
        word, joint = self._candidates.word, self._candidates.joint
        personal, everyday = (self.counts.by_word > 0.5) | word.given, self._candidates.ordinary > 0
        after_particle = (joint == Joint.STOP) & np.roll(word.particle, 1)
        inner = (joint == Joint.NICKNAME) | (joint == Joint.CONNECTOR) | after_particle
        self.joined[inner & np.roll(personal, 1) & (personal | ~everyday)] = 1
        self.joined[(joint == Joint.BOUND) & np.roll(word.letter & ~word.function, 1) & ~word.letter] = 1
        # Two people seldom stand side by side, and half a name makes a stranger, so a doubtful space joins.
        likely = (self.counts.by_word > 0.5) & ~everyday
        spaced = np.isin(joint, (Joint.SPACE, Joint.LINE, Joint.SMALL_WORD)) & likely & np.roll(likely, 1)
        self.joined[spaced] = np.sqrt(self.joined[spaced])
        self.joined[(joint == Joint.GLUED) & word.function & (word.length > 1)] = 0
        # "Team Vennick" is no given name and surname, however often it is written.
        noun = everyday & ~word.given_anywhere & (word.surname_rate == 0) & (word.length > 3)
        rows = np.flatnonzero(np.roll(noun, 1) & (joint == Joint.SPACE) & (self.joined > 0.5))
        together = total(numbered(word.key[rows - 1], word.key[rows]))
        self.joined[rows[np.bincount(word.key)[word.key[rows]] > _BETTER_KNOWN * together]] = 0
        banner = word.shouted & everyday & (word.length > 3) & (word.surname_rate == 0)
        self.joined[(banner & ~np.roll(word.shouted, 1)) | (np.roll(banner, 1) & ~word.shouted)] = 0
        self.joined[word.generation & ~word.small] = 0  # `extents` takes it in

    def _settle_names(self) -> None:
        """Two kinds of person, and one of non-person, that the labelled corpora hardly hold."""
        candidates, names, word = self._candidates, self.names, self._candidates.word
        bare = ~(candidates.before.thing | candidates.before.grammar)[names.first] & ~candidates.after.thing[names.last]
        # A byline has no other forms and no verbs, however often it recurs.
        answers = pooled(names.form, names.mean(self._tagged.personal), self.counts.seen[names.first], prior=0.0)
        recurring = (answers > _SURE) & (total(names.form) >= MANY_USES)
        # Taggers do not take a title for a surname, even just after its bearer's full name.
        titles = names.mean(word.title) == 1
        full = (self.personal > 0.5) & (names.size > 1) & ~titles
        introduced = total(numbered(names.document, word.key[names.last]), full) > 0
        lone_title = word.title & ~word.small & (candidates.joint == 0) & (np.roll(candidates.joint, -1) == 0)
        self.personal = np.maximum(self.personal, _LIKELY * (bare & (recurring | introduced & lone_title[names.first])))
        # "Mr. Bishop" may be somebody, but "Mr. Speaker" is an office, however many speeches it opens.
        self.personal[titles & ~introduced & (word.surname_rate[names.last] == 0)] = 0

    def _inverted(self, number: int, text: str, tongue: Language) -> dict[Span, float]:
        """Each "Surname, Given" that looks like a person, and all of a list in which most do."""
        lists: dict[str, dict[Span, float]] = defaultdict(dict)
        offset, stop = self._candidates.offsets[number], self._candidates.first_rows[number + 1]
        for start, comma, end in inverted_names(text, tongue):
            right = int(np.searchsorted(self._candidates.start, offset + comma))
            if right < stop and split_name(text[start:end], language=tongue.code).order:
                layout = text[start - 1 : start] + text[end : end + 1]
                lists[layout][start, end] = self._inverted_chance(right)
        found: dict[Span, float] = {}
        for chances in lists.values():
            likely = {text[start:end]: chance > 0.5 for (start, end), chance in chances.items()}
            share = round(sum(likely.values()) / (len(likely) + 1), 3) * (len(likely) >= _SHORTEST_LIST)
            found |= {span: max(chance, share) for span, chance in chances.items() if max(chance, share) > 0.5}
        return found

    def _inverted_chance(self, right: int) -> float:
        word, left = self._candidates.word, right - 1
        halves = np.searchsorted(self.names.first, [left, right], side="right") - 1
        no_surname = self.counts.by_word[left] < _LEAST_SURNAME or self.names.size[halves[0]] > 1
        if no_surname or self._tagged.label[right] == PLACE:
            return 0.0
        is_given = word.letter[right] or word.given_anywhere[right] or word.given_rate[right]
        chances = np.maximum(self.personal[halves], self._tagged.personal[[left, right]])
        return round(float(chances.max() if is_given else chances.min() * (word.surname_rate[right] == 0)), 3)
