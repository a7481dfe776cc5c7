"""Remake the multilingual tagger's weights, on a GPU if torch has one."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from entitydb.errors import EntityDBError
from pipeline.models.bert_model import TRAINED
from pipeline.models.extras import require_extra


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    add = parser.add_argument
    add("labelled", nargs="+", type=Path, help="labelled documents, in files named CORPUS.LANGUAGE.jsonl[.gz]")
    add("--unlabelled", nargs="+", type=Path, default=[], help="documents for the teacher to label")
    add("--out", type=Path, default=TRAINED, help="where to write the weights (default: over those in use)")
    add("--pieces", type=float, default=280e6, help="how many word pieces to train on (default: 280e6)")
    add("--teacher", type=Path, help="a folder to take XLM-R from, in place of the model hub")
    add("--student", type=Path, help="a folder to take MiniLM from, in place of the model hub")
    add("--workers", type=int, default=(os.cpu_count() or 2) - 1, help="processes that prepare the examples")
    options = parser.parse_args(arguments)
    if missing := [path for path in (*options.labelled, *options.unlabelled, options.out.parent) if not path.exists()]:
        parser.error(f"there is no {missing[0]}")
    require_extra("train")
    from pipeline.extract.taggers.training.learning import train

    train(**vars(options))


if __name__ == "__main__":
    try:
        main()
    except EntityDBError as error:
        sys.exit(str(error))
