"""The `entitydb` command."""

import json
import os
import sys
import traceback
from argparse import Namespace
from collections.abc import Sequence

from pipeline.terminal import EXPECTED, Interrupted, explain, failure_line, prepare_process
from tasks.cli.arguments import Parser, UsageError, build_parser


def main(argv: Sequence[str] | None = None) -> int:
    prepare_process()
    parser, options = build_parser(sys.argv[1:] if argv is None else argv), Namespace(error_file=None)
    try:
        parser.parse_args(argv, options)
        return _dispatch(parser, **vars(options))
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (Exception, KeyboardInterrupt) as error:
        is_expected = isinstance(error, (*EXPECTED, KeyboardInterrupt))
        if options.error_file:
            failure = {"message": explain(error), "traceback": "" if is_expected else traceback.format_exc()}
            options.error_file.write_text(json.dumps(failure), encoding="utf-8")
        if not is_expected:
            raise
        print(failure_line(error), file=sys.stderr)
        return 130 if isinstance(error, Interrupted | KeyboardInterrupt) else 2 if isinstance(error, UsageError) else 1


def _dispatch(parser: Parser, *, command: str | None, version: bool, error_file: object, **options: object) -> int:
    if version:
        from importlib import metadata

        print(metadata.version("entitydb"))
    elif command:
        import tasks.cli.commands as commands

        getattr(commands, command.replace("-", "_"))(**options)
    else:
        parser.print_help(sys.stderr)
        return 2
    return 0
