import numpy as np

from entitydb.model.paper.state import free_slots, grown, next_free, release, take


def test_the_pool_agrees_with_a_set_and_survives_growth():
    slots, in_use = free_slots(6), set()
    for step, slot in enumerate(np.random.default_rng(0).integers(5, size=200)):
        slots = grown(slots, 9) if step == 100 else slots
        (release if slot in in_use else take)(slots, slot)
        in_use ^= {slot}
        assert set(slots.order[: slots.taken[0]]) == in_use
        assert next_free(slots) not in in_use
    assert sorted(slots.order) == list(range(9))
