"""The command line: parse, call, print. Each command imports what it needs, so `--help` is instant."""

import os
import sys
from importlib.metadata import entry_points

import typer

from encdec import __version__
from encdec.base.errors import InputError
from encdec.cli import evaluate, features, phrases, score, train, translate
from encdec.cli.options import say

# Another package adds commands by an entry point in this group, which names a mapping from names to functions.
COMMAND_GROUP = "encdec.commands"


def application() -> typer.Typer:
    """The whole command line: the commands of the web app, which come by an entry point, and the library's own."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(root)
    for entry in entry_points(group=COMMAND_GROUP):
        for name, command in entry.load().items():
            app.command(name)(command)
    for command in (
        translate.translate,
        score.score,
        evaluate.evaluate,
        train.train,
        phrases.phrases,
        features.features,
    ):
        app.command()(command)
    return app


def root(
    context: typer.Context, version: bool = typer.Option(False, "--version", help="Print the version.")
) -> None:
    """See a sequence-to-sequence network think: the RNN Encoder-Decoder of Cho et al. (2014)."""
    if context.invoked_subcommand is None:
        print(f"encdec {__version__}" if version else context.get_help())


def run(arguments: list[str]) -> int:
    """Run a command and return its exit status. A user's mistake is one line on stderr."""
    try:
        return application()(arguments, prog_name="encdec", standalone_mode=False) or 0
    except InputError as error:
        say(f"encdec: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again on exit
    except OSError as error:
        say(f"encdec: {error}")
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except Exception as error:
        if not hasattr(error, "format_message"):  # typer does not export the base of its usage errors
            raise
        say(f"encdec: {error.format_message()} See --help.")
        return 2
    return 1


def main() -> None:
    if sys.argv[1:2] not in (["demo"], ["train"]):  # those two want the last of an idle machine's speed
        # By default a waiting thread spins, and on a busy machine it takes the core of the one that it waits for.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))
