"""One run in the server that forks the commands under test, so that none of them loads its modules and data again."""

import gc
import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from tasks.cli import main
from tests.tasks.people import articles, write

tqdm.monitor_interval = 0  # a process that forks must have no other thread
with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
    corpus = write(Path(folder, "articles.jsonl"), articles())
    main(["run", str(corpus), f"--out={folder}/out", "--tagger=given", "--workers=1"])
# The tasks know their process and their time of launch, so each command imports its own.
for name in [name for name in sys.modules if name.partition(".")[0] in ("luigi", "tasks")]:
    del sys.modules[name]
gc.freeze()
