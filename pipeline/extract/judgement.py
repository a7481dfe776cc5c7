"""The classifier's judgement of a corpus's candidates: where each name ends, and whether it is a person's."""

import numpy as np

from entitydb.names.spans import Joint
from pipeline.extract.candidates import Candidates
from pipeline.extract.classifier import Classifier, probabilities
from pipeline.extract.counts import Counts, Names
from pipeline.extract.features import joint_features, name_features
from pipeline.extract.questions import PLACE, Tagged

_MOST_WORDS = 8


class Judgement:
    """`joined` is each row's chance of going on from the row before, and `personal` each name's of being a person's."""

    def __init__(self, candidates: Candidates, tagged: Tagged, classifier: Classifier) -> None:
        word = candidates.word
        self.counts = Counts(candidates, tagged)
        self.joined = np.zeros(len(candidates), np.float32)
        # The grammar adds a generation to its name afterwards, and no label says whether a town goes with its state.
        apart = (word.generation & ~word.small) | ((candidates.joint == Joint.COMMA) & (tagged.label == PLACE))
        self.joints = np.flatnonzero((candidates.joint > 0) & ~apart)
        if len(self.joints):
            self.joined[self.joints] = probabilities(classifier.joints, joint_features(self.counts, self.joints))
        self.names = names = Names(candidates, self.joined > 0.5)
        self.personal = probabilities(classifier.people, name_features(self.counts, names))
        longest = _MOST_WORDS * (1 + word.unspaced[names.first])
        self.personal *= (names.sum(word.generation) < names.size) & (names.size <= longest)

    @property
    def doubt(self) -> np.ndarray:
        """Each name's chance of being judged wrongly, or of being a person who is cut wrongly."""
        cut = np.append(np.minimum(self.joined, 1 - self.joined), 0)
        worst = np.maximum(np.maximum.reduceat(cut[:-1], self.names.first), cut[self.names.last + 1])
        return np.maximum(np.minimum(self.personal, 1 - self.personal), self.personal * worst)
