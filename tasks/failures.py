"""The failures that a user can put right, as one message each."""

import errno

from corpora.errors import InputError
from entitydb.errors import EntityDBError
from pipeline.terminal import printable

EXPECTED = (InputError, EntityDBError, OSError, MemoryError)
INTERRUPTED = "Interrupted. Earlier results are whole, and the same command goes on from where this one stopped."

_NO_ROOM = "Free some space, as with `entitydb cache clean DIR`, and run again: finished stages are kept."
_NO_ACCESS = "Change its permissions, or choose another place."
_REMEDIES = {
    errno.ENOSPC: _NO_ROOM,
    errno.EDQUOT: _NO_ROOM,
    errno.EFBIG: _NO_ROOM,
    errno.EACCES: _NO_ACCESS,
    errno.EPERM: _NO_ACCESS,
    errno.EROFS: _NO_ACCESS,
}


def explain(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        message = "There is not enough memory. Close other programs or lower --workers, and run again."
    elif isinstance(error, OSError):
        place = f" ({error.filename})" if error.filename else ""
        remedy = _REMEDIES.get(error.errno or 0, "Check that, and run again.")
        message = f"{error.strerror or error}{place}. {remedy}"
    else:
        message = str(error)
    return "Error: " + "\n".join(map(printable, message.split("\n")))
