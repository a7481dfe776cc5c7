import numpy as np
import pytest

from entitydb.model.paper.sampler import visit_mentions
from entitydb.model.paper.storage import with_room
from entitydb.prototypes import Prototypes
from tests.entitydb.model.paper.plain import sampler_for

PROTOTYPES = Prototypes(("given", "surname", "title"), (("Ann", "Lee", ""), ("Bo", "Wu", "Dr.")))
EPOCHS = (
    ["Ann Lee", "Lee", "Lee", "Dr. Cy Fox", "Fox", "Di Fox", "Wu"],
    ["Lee", "Dr. Lee", "Cy Fox", "Fox", "Di Di", "Bo Ng", "Ng"],
    ["Dr. Wu", "Fox", "Fox", "Cy", "Di Fox", "Ng"],
)


@pytest.fixture(params=[([name for names in EPOCHS for name in names],), EPOCHS], ids=["one epoch", "three epochs"])
def stirred(request):
    """A sampler whose twenty mentions have been shuffled about, with a different α in each column."""
    sampler, rng = sampler_for(request.param, PROTOTYPES), np.random.default_rng(3)
    for _ in range(30):
        reached = 0
        while (reached := visit_mentions(sampler.state, *sampler.workspace(), rng, reached)) < 20:
            sampler.state = with_room(sampler.state, 3)
    sampler.state.columns.alpha[:] = rng.uniform(0.5, 9, len(sampler.state.columns.alpha))
    return sampler
