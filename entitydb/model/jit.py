"""The decorator that compiles a sampler's functions, and the disk cache that keeps them."""

import ast
import hashlib
import shutil
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from platformdirs import user_cache_path

_ROOT = Path(__file__).parents[2]
_VERSIONS_KEPT = 3


def kernel(function: Callable | None = None, *, inline: bool = False, allocates: bool = True) -> Any:
    """Compile `function` at its first call, to run without the interpreter lock.

    A kernel that makes and returns no array can say `allocates=False`. It then counts no references, which
    is otherwise most of the cost of passing it tuples of arrays. Division by zero follows NumPy.
    """
    if function is None:
        return partial(kernel, inline=inline, allocates=allocates)
    options: dict[str, Any] = {"forceinline": inline, "_nrt": allocates, "no_cfunc_wrapper": True}
    # Numba reads this setting once, as it wraps the function.
    config: Any = numba.config
    users_choice = config.CACHE_DIR
    config.CACHE_DIR = str(cache_folder(Path(function.__code__.co_filename)))
    try:
        return numba.njit(function, cache=True, nogil=True, error_model="numpy", **options)
    finally:
        config.CACHE_DIR = users_choice


@cache
def cache_folder(module: Path) -> Path:
    """A folder named for the module's source and for all of ours that it imports.

    Numba watches a function's own file alone, and would keep a caller whose helper has changed.
    """
    digest = hashlib.sha256(numba.__version__.encode())
    for source in sorted(_sources(module)):
        digest.update(source.read_bytes())
    place = hashlib.sha256(bytes(module)).hexdigest()[:8]
    folder = user_cache_path("entitydb") / "kernels" / f"{module.stem}-{place}" / digest.hexdigest()[:16]
    if folder.parent.is_dir() and not folder.exists():
        by_age = sorted(folder.parent.iterdir(), key=lambda version: -version.stat().st_mtime)
        for version in by_age[_VERSIONS_KEPT - 1 :]:
            shutil.rmtree(version, ignore_errors=True)
    return folder


def _sources(module: Path) -> set[Path]:
    found, waiting = set(), {module}
    while waiting:
        found.add(source := waiting.pop())
        waiting |= _imports(source) - found
    return found


@cache
def _imports(module: Path) -> set[Path]:
    """The files of this project that the module's top-level `from ... import ...` lines name."""
    candidates = set()
    for line in ast.parse(module.read_bytes()).body:
        if isinstance(line, ast.ImportFrom):
            origin = (module.parents[line.level - 1] if line.level else _ROOT).joinpath(*(line.module or "").split("."))
            candidates |= {origin, *(origin / alias.name for alias in line.names)}
    return {source for candidate in candidates if (source := candidate.with_suffix(".py")).is_file()}
