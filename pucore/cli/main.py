"""The `pucore` command: finds the subcommand, and turns bad input into one message."""

import gc
import sys

import click

from pucore.cli.progress_bars import progress_bars
from pucore.errors import OUT_OF_MEMORY, InputError
from pucore.installation import VERSION, imported

#: By command, its module and its line in --help. The modules take seconds to import.
COMMANDS = {
    "function": ("ranking", "Find more genes for GO terms or gene sets."),
    "targets": ("ranking", "Find more targets of regulators."),
    "rank": ("lists", "Find more genes like those in your list."),
    "modules": ("lists", "Split your list into modules, and genes that fit none."),
    "enrich": ("lists", "List the terms that your list is enriched for."),
    "shortlist": ("bench", "Pick genes to test, or the next ones after your results."),
    "sites": ("bench", "Learn a regulator's binding site."),
    "gene": ("terms", "List the terms that one gene may have."),
    "assign": ("terms", "List the likeliest new GO terms of all genes."),
    "evaluate": ("evaluate", "Test methods, or rerun a published experiment."),
    "build": ("datasets", "Build a dataset from your files."),
    "embed": ("datasets", "Add protein embeddings to a dataset."),
    "fetch": ("datasets", "Download current data, and build a dataset of it."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _ = COMMANDS[cmd_name]
        return getattr(imported(f"{__package__}.{module}"), f"{cmd_name}_command")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


@click.group(cls=_Commands, invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="[default: the first free from 8501]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--host", metavar="ADDR", help="Serve other people on this address.")
@click.version_option(VERSION)
@click.pass_context
def pucore(context: click.Context, port: int | None, no_browser: bool, host: str | None) -> None:
    """Learn about genes from positive examples alone. With no command, opens the dashboard."""
    if context.invoked_subcommand is None:
        from pucore.ui.runtime.server import serve

        serve(port=port, host=host, open_browser=not no_browser)


def main(arguments: list[str] | None = None) -> None:
    # At its usual pace, the collector takes a tenth of the time of a table of all terms.
    gc.set_threshold(50_000)
    try:
        with progress_bars():
            sys.exit(pucore(arguments, prog_name="pucore", standalone_mode=False) or 0)
    except click.ClickException as error:
        _refuse(error.format_message())
    except (InputError, OSError) as error:
        _refuse(str(error))
    except MemoryError:
        _refuse(OUT_OF_MEMORY)
    except click.Abort:
        sys.exit(130)


def _refuse(message: str) -> None:
    click.echo(f"Error: {message}", err=True)
    sys.exit(2)
