"""A pool of array slots that are taken and freed in constant time."""

from typing import NamedTuple

import numpy as np

from entitydb.model.jit import kernel


class Slots(NamedTuple):
    """`order[:taken[0]]` are the slots in use, the rest are free, and `position` inverts `order`."""

    order: np.ndarray
    position: np.ndarray
    taken: np.ndarray


def free_slots(capacity: int) -> Slots:
    return Slots(np.arange(capacity), np.arange(capacity), np.zeros(1, np.int64))


def grown(slots: Slots, capacity: int) -> Slots:
    """The same pool with more free slots."""
    more = np.arange(len(slots.order), capacity)
    return Slots(np.concatenate([slots.order, more]), np.concatenate([slots.position, more]), slots.taken.copy())


@kernel(inline=True, allocates=False)
def next_free(slots: Slots) -> int:
    """A free slot, which stays free. The caller sees to it that there is one."""
    return slots.order[slots.taken[0]]


@kernel(inline=True, allocates=False)
def take(slots: Slots, slot: int) -> None:
    """Mark a free slot as in use."""
    _put(slots, slot, slots.taken[0])
    slots.taken[0] += 1


@kernel(inline=True, allocates=False)
def release(slots: Slots, slot: int) -> None:
    """Free a slot in use. It becomes the next free one."""
    slots.taken[0] -= 1
    _put(slots, slot, slots.taken[0])


@kernel(inline=True, allocates=False)
def _put(slots: Slots, slot: int, position: int) -> None:
    displaced, vacated = slots.order[position], slots.position[slot]
    slots.order[vacated], slots.position[displaced] = displaced, vacated
    slots.order[position], slots.position[slot] = slot, position
