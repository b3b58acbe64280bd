import click

from vspace.cli import options


@click.command("studio", cls=options.Command)
def command() -> None:
    """Example: vspace studio -o studio.html"""
    raise click.UsageError("this command is not built yet.")
