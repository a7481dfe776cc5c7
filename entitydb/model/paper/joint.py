"""The probability of a whole state, by which chains are followed and compared."""

from math import lgamma, log

from entitydb.model.jit import kernel
from entitydb.model.paper.model import log_rising, log_values
from entitydb.model.paper.state import EMPTY, NEW, Rows, State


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
