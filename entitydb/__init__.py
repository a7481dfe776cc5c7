"""A database of the people in a pile of dated text.

>>> import entitydb
>>> table = entitydb.fit(["Orla Vennick", "Sen. Vennick", "Tavish Pellory"])
>>> [entity.name for entity in table.entities]
['Orla Vennick', 'Tavish Pellory']
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from entitydb.corrections import Correction
    from entitydb.database import load, save
    from entitydb.database.shares import counts
    from entitydb.errors import EntityDBError
    from entitydb.fitting import fit
    from entitydb.frames import Frames, to_frames
    from entitydb.linking import Linker, link
    from entitydb.mention import Mention
    from entitydb.prototypes import Prototypes
    from entitydb.running import run
    from entitydb.table import Entity, Link, Table

__all__ = [
    "Correction",
    "Entity",
    "EntityDBError",
    "Frames",
    "Link",
    "Linker",
    "Mention",
    "Prototypes",
    "Table",
    "counts",
    "fit",
    "link",
    "load",
    "run",
    "save",
    "to_frames",
]

# Each name is imported on first use, so that reading a table loads neither numba nor pandas.
_MODULES = {
    "corrections": ("Correction",),
    "database": ("load", "save"),
    "database.shares": ("counts",),
    "errors": ("EntityDBError",),
    "fitting": ("fit",),
    "frames": ("Frames", "to_frames"),
    "linking": ("Linker", "link"),
    "mention": ("Mention",),
    "prototypes": ("Prototypes",),
    "running": ("run",),
    "table": ("Entity", "Link", "Table"),
}

if not TYPE_CHECKING:  # or type checkers would accept any misspelt name

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"entitydb.{module}"), name)
        raise AttributeError(f"module 'entitydb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
