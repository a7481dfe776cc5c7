"""How two aliases agree in their words, sex and titles, wherever they stand."""

import numpy as np

from entitydb.features.groups import BARE, numbered
from entitydb.features.profiles import Profiles
from entitydb.model.default.model import Features


def agreement(profiles: Profiles, pair: np.ndarray) -> Features:
    """The features of each of these pairs."""
    sources, targets, names = profiles.pairs.sources[pair], profiles.pairs.targets[pair], profiles.aliases.names
    by_first, woman, unknown = (
        profiles.pairs.has("lone for first")[pair],
        profiles.sex[targets].clip(0),
        1 - abs(profiles.sex[targets]),
    )
    clash, titled_sex = (-profiles.sex[sources] * profiles.sex[targets]).clip(0), profiles.titled_sex[sources]
    bare, is_kin = (profiles.aliases.kind[sources] == BARE) & ~by_first, np.array([name.title.kin for name in names])
    titles = numbered(["", *(name.title.word for name in names)])[1:]
    yield from profiles.pairs.features(pair)
    yield "first word and habit", by_first * profiles.learned["first_words"]
    yield "sexes differ", (titled_sex == 0) * clash
    yield "sex differs from title's", (titled_sex != 0) * clash
    yield "bare surname for woman and habit", bare * woman * profiles.habit
    yield "bare surname for woman and capture", bare * woman * profiles.capture[sources]
    yield "bare surname for unknown sex", bare * ~profiles.lone[targets] * unknown
    yield (
        "wife or daughter for unknown sex",
        (np.array(profiles.marital) != "")[sources] * ~profiles.lone[targets] * unknown,
    )
    yield "woman's title for lone", (titled_sex > 0) * profiles.lone[targets] * (1 - woman)
    yield "kin for other", is_kin[sources] != is_kin[targets]
    titled = (np.isin(np.arange(profiles.size), list(profiles.titles)) & (profiles.aliases.kind != BARE))[sources]
    held, ends = titled.copy(), zip(sources[titled].tolist(), targets[titled].tolist(), strict=True)
    held[titled] = [not profiles.titles[one].isdisjoint(profiles.titles.get(other, ())) for one, other in ends]
    yield "same title", held
    yield "same title word", (titles[sources] == titles[targets]) & (titles[sources] > 0)
    yield "listed together", np.sqrt(profiles.listed[pair])
    yield "bracketed", profiles.bracketed[pair]
    yield "title unseen", (titled & ~held) * np.log(profiles.fame[targets])
