"""The state from which the chains start. The paper leaves it open.

Single moves seldom undo a row that has split or merged, so mentions drawn one by one into an empty table leave
errors that outlast the run. Instead, all the mentions of a name start together.
"""

import numpy as np

from entitydb.model.paper.corpus import Corpus
from entitydb.model.paper.hyperparameters import update_etas
from entitydb.model.paper.model import row_weight
from entitydb.model.paper.state import EMPTY, NEW, NO_CELL, State, add_tokens, cell_at, count_mention, next_free
from entitydb.model.paper.storage import prototype_state, with_room


def starting_state(corpus: Corpus) -> State:
    """Each name, longest first, joins the heaviest row that holds its rarest word and its last, or else opens a row."""
    state, text = prototype_state(corpus), corpus.text
    variety = {column: len(set(words) - {EMPTY}) for column, words in enumerate(corpus.prototypes.T.tolist(), 1)}
    first_mention = np.searchsorted(text.group, np.arange(len(corpus.names) + 1))
    for name, first, last in zip(corpus.names, first_mention[:-1].tolist(), first_mention[1:].tolist(), strict=True):
        state = with_room(state, len(name))
        epoch = int(np.searchsorted(text.first_mention, first, side="right")) - 1
        words = text.words[text.first_token[first] : text.first_token[first + 1]].tolist()
        row = _heaviest_holder(state, words[0], name[-1], epoch)
        count_mention(state.rows, row, epoch, last - first)
        columns = {
            word: _seat_word(state, row, word, (last - first) * name.count(word), variety) for word in _last_first(name)
        }
        state.places.row[first:last] = row
        tokens = slice(text.first_token[first], text.first_token[last])
        state.places.column[tokens] = np.tile([columns[word] for word in words], last - first)
    update_etas(state)
    return state


def _last_first(name: tuple[int, ...]) -> list[int]:
    return list(dict.fromkeys(reversed(name)))


def _heaviest_holder(state: State, rarest: int, last: int, epoch: int) -> int:
    best, best_weight, holder = next_free(state.rows.slots), 0.0, state.cells.first_holder[rarest]
    while holder != NO_CELL:
        row, column = cell_at(holder)
        if (weight := row_weight(state.rows, row, epoch)) > best_weight and last in state.cells.word[row]:
            best, best_weight = row, weight
        holder = state.cells.next_holder[row, column]
    return best


def _seat_word(state: State, row: int, word: int, tokens: int, variety: dict[int, int]) -> int:
    """Put the tokens in the row's cell that holds the word, or else in an empty one.

    That is one whose column has the word already, or else the one in which the prototypes have most `variety`.
    Surnames follow given names in a name and in most tables, so of two such columns the later comes first.
    """
    cells, columns = state.cells, state.columns
    known = cells.word[row, : columns.width[0]].tolist()

    def appeal(column: int) -> tuple[int, int, int]:
        return columns.copies[word, column], variety.get(column, 0), column if column in variety else -column

    vacant = [column for column, held in enumerate(known) if held == EMPTY and column != NEW]
    column = known.index(word) if word in known else max(vacant, key=appeal, default=len(known))
    add_tokens(cells, columns, row, column, word, tokens)
    return column
