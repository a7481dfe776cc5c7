"""The decorator that compiles a sampler's functions, and the disk cache that keeps them."""

import shutil
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from platformdirs import user_cache_path

from entitydb.digests import file_digest, value_digest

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
    """A folder named for the sources that the module's kernels can use: those beside it, and those that models share.

    Numba watches a function's own file alone, and would keep a caller whose helper has changed.
    """
    sources = sorted({*module.parent.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    folder = user_cache_path("entitydb") / "kernels" / f"{module.parent.name}-{value_digest(str(module.parent))[:8]}"
    version = folder / value_digest([numba.__version__, *map(file_digest, sources)])
    if folder.is_dir() and not version.exists():
        for old in sorted(folder.iterdir(), key=lambda each: -each.stat().st_mtime)[_VERSIONS_KEPT - 1 :]:
            shutil.rmtree(old, ignore_errors=True)
    return version
