"""The grammar of the `entitydb` command. An option left out is None, and takes its default from `Settings`."""

import argparse
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import NoReturn

from corpora.options import DATE_ORDERS
from entitydb.errors import EntityDBError

_NAMED = ("multilingual", "transformer", "stanza", "spacy", "given")
_TAGGERS = f"what finds the names: {', '.join(_NAMED)}, or a model's folder or hub name"


class UsageError(EntityDBError):
    pass


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def build_parser(arguments: Collection[str] | None = None) -> Parser:
    """Only a command that is among the `arguments` gets its options, whose defaults are slow to import."""
    parser = Parser(prog="entitydb", description="Turns dated text into a database of the people in it.")
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--error-file", type=Path, help=argparse.SUPPRESS)  # where `entitydb.run` finds a failure
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, purpose, add_options in (
        ("run", "find the people in a file or folder of documents", _run),
        ("fit", "build the table from a list of mentions", _fit),
        ("track", "find and chain the names, descriptions and pronouns in each document", _track),
        ("open", "browse a finished table and its texts, and correct it", _open),
        ("show", "print a person, found by any alias", _show),
        ("counts", "count names and quotations by period, source, gender or any other column", _counts),
        ("link", "link new text to a finished table, without changing it", _link),
        ("draft-gold", "draft a gold list from the most frequent people", _draft_gold),
        ("train-tracker", "train the weights of `track` on labelled documents", _train_tracker),
        ("cache", "clear what is stale from an output folder's cache", _cache),
    ):
        command = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        if arguments is None or name in arguments:
            add_options(command)
    return parser


def _run(parser: Parser) -> None:
    from pipeline.extract.choice import DEFAULT_TAGGER

    _staged(parser, "INPUT", "a file or a folder of documents")
    parser.add_argument("--tagger", metavar="NAME", type=_tagger, help=f"{_TAGGERS} (default: {DEFAULT_TAGGER})")
    parser.add_argument("--track", action="store_true", help="also count pronouns and descriptions")
    parser.add_argument("--count-repeats", action="store_true", help="also count the text that a source repeats")
    parser.add_argument(
        "--report-columns", metavar="A,B", action="append", help="your columns that report.html may show, besides url"
    )
    _fitting(parser)
    _tracking(parser)
    _reading(parser)


def _fit(parser: Parser) -> None:
    _staged(parser, "MENTIONS.csv", "rows of doc_id,start,end,text and, if known, date")
    parser.set_defaults(input_is_mentions=True)
    _fitting(parser)
    _reading(parser, columns=("date",))


def _track(parser: Parser) -> None:
    _staged(parser, "INPUT", "a file or a folder of documents")
    parser.add_argument("--given-mentions", action="store_true", help="chain the mentions that the documents list")
    _tracking(parser)
    _reading(parser)


def _open(parser: Parser) -> None:
    _finished(parser)
    parser.add_argument("--port", metavar="N", type=_whole(0), default=0, help="on 127.0.0.1 (default: 0, a free one)")
    parser.add_argument("--no-browser", dest="browser", action="store_false", help="only print the address")


def _show(parser: Parser) -> None:
    _finished(parser)
    parser.add_argument("name", metavar="NAME", nargs="+", help="any name that the person goes by")


def _counts(parser: Parser) -> None:
    from entitydb.database.people import MEASURES

    _finished(parser)
    add = parser.add_argument
    add("--by", metavar="COLUMN", nargs="+", action="extend", required=True, help="such as source, month, gender=woman")
    add("--measure", nargs="+", choices=MEASURES, default=MEASURES[:3], help="what to count (default: the first three)")
    add("--known", action="store_true", help="leave out the people who have no value in one of the columns")
    add("--out", metavar="FILE", type=Path, help="a new CSV file (default: standard output)")


def _link(parser: Parser) -> None:
    _finished(parser)
    parser.add_argument("input", metavar="INPUT", type=Path, help="a file or a folder of new documents")
    parser.add_argument("--out", metavar="FILE", type=Path, help="a new CSV file (default: standard output)")
    parser.add_argument("--tagger", metavar="NAME", type=_tagger, help=f"{_TAGGERS} (default: the table's own)")
    _reading(parser)


def _draft_gold(parser: Parser) -> None:
    _finished(parser)
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="a new CSV file")
    parser.add_argument("--people", metavar="N", type=_whole(1), default=100, help="how many (default: 100)")


def _train_tracker(parser: Parser) -> None:
    parser.add_argument("labelled", metavar="LABELLED", type=Path, nargs="+", help="files of labelled documents")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder to give to --weights")


def _cache(parser: Parser) -> None:
    parser.add_argument("action", choices=["clean"])
    _finished(parser)
    parser.add_argument("--all", action="store_true", help="also clear what the published results were made from")


def _finished(parser: Parser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the output folder of a run")


def _staged(parser: Parser, input_name: str, input_help: str) -> None:
    parser.add_argument("input", metavar=input_name, type=_absolute, help=input_help)
    parser.add_argument("--out", metavar="DIR", type=_absolute, required=True, help="the folder for the results")
    parser.add_argument("--workers", metavar="N", type=_whole(1), help="how many cores to use (default: all)")
    parser.add_argument("--scheduler", metavar="URL", help="a luigid, to share the work with other machines")


def _fitting(parser: Parser) -> None:
    from entitydb.database.periods import UNITS
    from entitydb.fitting import MODELS
    from pipeline.prune import MAX_TOKENS, MIN_COUNT
    from tasks.settings import ENTITY_TYPES

    add = parser.add_argument_group("the table").add_argument
    add("--model", choices=MODELS, help="our model, or the paper's without or with epochs (default: default)")
    add("--type", dest="entity_type", choices=ENTITY_TYPES, type=str.upper, help="what the rows are (default: PER)")
    add("--prototypes", metavar="FILE", type=_absolute, help="example rows, whose header names the columns")
    add("--roster", metavar="FILE", type=_absolute, help="your people: name, and any of id, aliases and other columns")
    add("--corrections", metavar="FILE", type=_absolute, help="your corrections, which are never overwritten")
    add(
        "--gold",
        metavar="FILE",
        type=_absolute,
        action="append",
        help="a gold list or labelled documents; repeat for both",
    )
    add(
        "--epochs",
        metavar="N|UNIT",
        type=partial(_epochs, UNITS),
        help=f"a number (default: 5), or one of {', '.join(UNITS)}",
    )
    add("--min-count", metavar="N", type=_whole(1), help=f"prune names seen fewer times (default: {MIN_COUNT})")
    add("--max-tokens", metavar="N", type=_whole(1), help=f"prune longer names (default: {MAX_TOKENS})")
    add("--sweeps", metavar="N", type=_whole(1), help="exactly this many (default: the model decides)")
    add("--chains", metavar="N", type=_whole(1), help="how many independent chains (default: the model decides)")
    add("--seed", metavar="N", type=_whole(0), help="one seed gives the same bytes (default: 0)")


def _tracking(parser: Parser) -> None:
    from pipeline.track.options import DECODERS

    add = parser.add_argument_group("tracking").add_argument
    add("--weights", metavar="DIR", type=_absolute, help="weights from train-tracker (default: the shipped ones)")
    add("--decoder", choices=DECODERS, help=f"how chains are formed (default: {DECODERS[0]})")


def _reading(parser: Parser, *, columns: tuple[str, ...] = ("text", "date", "id", "source")) -> None:
    add = parser.add_argument_group("reading, where the file itself leaves doubt").add_argument
    for column in columns:
        add(f"--{column}-column", metavar="NAME", help=f"the column that holds the {column}")
    if "text" in columns:
        add("--language", metavar="CODE", type=str.lower, help="that of all the texts, such as de (default: detected)")
    add("--date-order", choices=DATE_ORDERS, help="how to read a date such as 03/04/2008")
    add("--encoding", metavar="NAME", help="an encoding other than UTF-8, UTF-16 or Windows-1252")


def _absolute(text: str) -> str:
    if not text:  # an unset shell variable, which would otherwise mean the working folder
        raise argparse.ArgumentTypeError("the path is empty. Write . for the working folder")
    return str(Path(text).expanduser().absolute())


def _tagger(text: str) -> str:
    """A folder is told from a tagger of the same name by a slash, as in ./spacy."""
    is_folder = Path(text).expanduser().is_dir() and text not in _NAMED
    return _absolute(text) if is_folder else text


def _whole(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"give a whole number from {least} up, not {text!r}")
        return int(text)

    return parse


def _epochs(units: Collection[str], text: str) -> int | str:
    if text.lower() in units:
        return text.lower()
    if text.isdecimal():
        return _whole(1)(text)
    raise argparse.ArgumentTypeError(f"give a number or one of {', '.join(units)}, not {text!r}")
