"""The model's probabilities, under the paper's equation numbers. Nothing here draws or changes the state.

A weight is a probability up to a factor that all the choices share. The counts must leave out whatever is
being weighed.
"""

from math import exp, lgamma, log

import numpy as np

from entitydb.model.jit import kernel
from entitydb.model.paper.state import EMPTY, NEW, Cells, Columns, Rows, State


@kernel(inline=True, allocates=False)
def base_probability(columns: Columns) -> float:
    """G₀, uniform over the vocabulary."""
    return 1 / len(columns.copies)


@kernel(inline=True, allocates=False)
def value_probability(columns: Columns, column: int, word: int) -> float:
    """Equation 2, that an unknown cell holds the word: (N(word) + α G₀) / (N + α)."""
    alpha = columns.alpha[column]
    return (columns.copies[word, column] + alpha * base_probability(columns)) / (columns.filled[column] + alpha)


@kernel(inline=True, allocates=False)
def fill_weight(columns: Columns, column: int, word: int) -> float:
    """Equations 3 and 2: a token takes the column, and its word is in the unknown cell there."""
    return columns.uses[column] * value_probability(columns, column, word)


@kernel(inline=True, allocates=False)
def column_weight(cells: Cells, columns: Columns, row: int, column: int, word: int) -> float:
    """Section 4.1.2: a token of this row takes the column. A known cell gives its own word alone (Equation 1)."""
    known = cells.word[row, column]
    filling = fill_weight(columns, column, word)
    return columns.uses[column] * (known == word) + filling * (known == EMPTY)


@kernel(inline=True, allocates=False)
def token_weight(cells: Cells, columns: Columns, row: int, word: int) -> float:
    """Equation 4: a token of this row is the word, with its column summed out."""
    total = 0.0
    for column in range(columns.width[0]):
        total += column_weight(cells, columns, row, column, word)
    return total


@kernel(inline=True, allocates=False)
def token_ceiling(columns: Columns, word: int, may_hold: bool) -> float:
    """The most `token_weight` in any row: that of one with the word in each column where it may be, and no other."""
    total = 0.0
    for column in range(columns.width[0]):
        filling = fill_weight(columns, column, word)
        total += max(filling, columns.uses[column] * (may_hold & (columns.copies[word, column] > 0)))
    return total


@kernel(inline=True, allocates=False)
def dependence(cells: Cells, columns: Columns, row: int, words: np.ndarray, chosen: np.ndarray) -> float:
    """A mention's true weight in the `chosen` columns, over the product of its tokens' `column_weight`s.

    Equation 4 takes the tokens as independent. But a token that follows k others into a column finds k more
    uses there, and a cell that is known to hold their word. Each choice of NEW is a column of its own.
    """
    ratio = 1.0
    for token in range(1, len(words)):
        column, earlier = chosen[token], 0
        for other in range(token):
            if chosen[other] == column and column != NEW:
                if words[other] != words[token]:
                    return 0.0
                earlier += 1
        if earlier:
            ratio *= (columns.uses[column] + earlier) / column_weight(cells, columns, row, column, words[token])
    return ratio


@kernel(inline=True, allocates=False)
def row_weight(rows: Rows, row: int, epoch: int) -> float:
    """Equation 8 times Equation 9: a mention takes the row, and the next epoch follows as it does.

    With one epoch this is the Chinese restaurant process. A prototype counts as a mention in every epoch.
    """
    if row == NEW:
        return rows.eta[0]
    before, now, after = rows.counts[row, epoch], rows.counts[row, epoch + 1], rows.counts[row, epoch + 2]
    now += rows.given[row]
    if now == 0:
        # A row that began in the next epoch would begin here instead: η_r × after / η_r.
        return before + after
    return (before + now) * (1 + after / now)


@kernel(inline=True, allocates=False)
def has_gap(rows: Rows, row: int, epoch: int) -> bool:
    """Whether the row skips the epoch, which Equation 8 gives no probability."""
    counts = rows.counts
    return counts[row, epoch + 1] + rows.given[row] == 0 and counts[row, epoch] > 0 and counts[row, epoch + 2] > 0


@kernel(allocates=False)
def log_rising(start: float, terms: int) -> float:
    """log of start × (start + 1) × … over so many terms."""
    if start < 1e8:
        return lgamma(start + terms) - lgamma(start)
    # The difference of two such large numbers would lose every digit.
    total = 0.0
    for term in range(terms):
        total += log(start + term)
    return total


@kernel(inline=True, allocates=False)
def log_cell_weight(columns: Columns, column: int, word: int, tokens: int) -> float:
    """The log weight of a cell that holds `tokens` of the word, in a column that other rows use.

    Equation 5 is a ratio of these. The first term gives Equation 6. The second gives Equation 7, but lets
    each token raise the count for the next.
    """
    return log(value_probability(columns, column, word)) + log_rising(columns.uses[column], tokens)


@kernel(allocates=False)
def log_values(columns: Columns, column: int, alpha: float) -> float:
    """The log probability of a column's known cells: Equation 2 for each in turn."""
    total = -log_rising(alpha, columns.filled[column])
    for copies, words in enumerate(columns.repeats[column]):
        if words == 0:
            break
        total += words * log(copies + alpha * base_probability(columns))
    return total


@kernel(allocates=False)
def log_alpha_density(columns: Columns, column: int, log_alpha: float, hyperprior: np.ndarray) -> float:
    """Section 4.3: the log posterior density of a column's log α, up to a constant."""
    mu, variance = hyperprior[0], hyperprior[1]
    return log_values(columns, column, exp(log_alpha)) - (log_alpha - mu) ** 2 / (2 * variance)


@kernel(allocates=False)
def log_joint(state: State) -> float:
    """log P(r, c, x̄), given the hyperparameters."""
    total = _log_columns(state)
    for epoch in range(len(state.text.first_mention) - 1):
        total += _log_rows(state.rows, epoch)
    for column in range(NEW + 1, state.columns.width[0]):
        total += log_values(state.columns, column, state.columns.alpha[column])
    return total


@kernel(allocates=False)
def _log_table(inherited: int, seated: int, eta: float) -> float:
    """One table's factor in a Chinese restaurant process, where it may start with `inherited` customers."""
    if inherited:
        return log_rising(float(inherited), seated)
    return log(eta) + lgamma(seated) if seated else 0.0


@kernel(allocates=False)
def _log_rows(rows: Rows, epoch: int) -> float:
    total, all_inherited, all_seated = 0.0, 0, 0
    for row in rows.slots.order[: rows.slots.taken[0]]:
        inherited, seated = rows.given[row] + rows.counts[row, epoch], rows.counts[row, epoch + 1]
        total += _log_table(inherited, seated, rows.eta[0])
        all_inherited, all_seated = all_inherited + inherited, all_seated + seated
    return total - log_rising(rows.eta[0] + all_inherited, all_seated)


@kernel(allocates=False)
def _log_columns(state: State) -> float:
    total, all_given, eta = 0.0, 0, state.columns.uses[NEW]
    for column in range(NEW + 1, state.columns.width[0]):
        given = 0
        if column <= state.prototypes.shape[1]:
            for word in state.prototypes[:, column - 1]:
                given += word != EMPTY
        total += _log_table(given, int(state.columns.uses[column]) - given, eta)
        all_given += given
    return total - log_rising(eta + all_given, len(state.text.words))
