"""The `entitydb` command."""

import os
import sys
from collections.abc import Sequence

from tasks.arguments import build_parser
from tasks.failures import EXPECTED, INTERRUPTED, explain


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    options = vars(parser.parse_args(argv))
    if options.pop("version"):
        from importlib.metadata import version

        print(version("entitydb"))
        return 0
    if not (command := options.pop("command")):
        parser.print_help(sys.stderr)
        return 2
    # A name that the terminal cannot show must not end a run that has done its work.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        from tasks import commands

        return getattr(commands, command.replace("-", "_"))(**options) or 0
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except EXPECTED as error:
        print(explain(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"\n{INTERRUPTED}", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
