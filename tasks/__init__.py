"""The stages as Luigi tasks, and in `cli` the command line."""

import sys

# `luigi --module tasks` needs the stages registered. The `entitydb` command answers sooner without Luigi.
if "luigi" in sys.modules:
    from pipeline.terminal import prepare_process
    from tasks import evaluate as evaluate
    from tasks.scheduling import configure, names_a_scheduler

    prepare_process()
    configure(central=names_a_scheduler())
