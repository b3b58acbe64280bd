import click

from vspace.cli import options
from vspace.files import Target


@click.command("studio", cls=options.Command)
@click.option(
    "-o", "name", required=True, type=options.TARGET, metavar="FILE.html", help="The page to write."
)
@click.option(
    "--runtime",
    metavar="URL",
    help="The folder that holds Pyodide, absolute or relative to the page.  "
    "[default: Pyodide's own CDN]",
)
@options.force_option
def command(name: str, runtime: str | None, force: bool) -> None:
    """Example: vspace studio -o studio.html

    Write one page that runs vspace in a browser.
    """
    from vspace.studio.build import DEFAULT_RUNTIME, STUDIO, studio_page

    if not name.lower().endswith((".html", ".htm")):
        raise click.UsageError("-o takes a name that ends in .html.")
    Target(name, STUDIO, force).write(studio_page(DEFAULT_RUNTIME if runtime is None else runtime))
