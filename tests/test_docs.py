"""The documentation's examples run and are current, and nothing goes undocumented."""

import doctest
import os
import re
import subprocess
from pathlib import Path

import click
import pytest

import vspace as api
from tests.conftest import COMMAND, DATA, ROOT
from vspace.cli.main import COMMANDS, cli
from vspace.cli.train import UNSUPPORTED
from vspace.dataset import ABOUT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(), re.S | re.M)


def exit_codes(command, shown):
    """What a reader would expect from the output that a page shows."""
    if re.search(r'"exit \$\?"$| \| (head|tail|grep|sed|cut)\b', command.strip()):
        return [0]
    if re.search(r"^error: ", shown, re.M):
        return [3] if "--max-" in shown else [2]
    return [1] if re.search(r": wrong at |,false,|^Wrong|^The traces differ", shown, re.M) else [0]


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_shell_examples(page):
    """Shown output is standard output and error together, and ... stands for any text."""
    environment = os.environ | {"PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"}
    for block in blocks(page, "console"):
        for command, expected in re.findall(
            r"^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", block, re.M
        ):
            script = "exec 2>&1\n" + command.replace("\n> ", "\n")
            done = subprocess.run(
                ["bash", "-c", script], env=environment, capture_output=True, text=True
            )
            assert done.returncode in exit_codes(command, expected), f"$ {command}{done.stdout}"
            output = re.sub(r"note: .*bundled example\.\n| +$", "", done.stdout, flags=re.M)
            assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), (
                f"$ {command}{output}"
            )


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(page):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), names, page.name, str(page), 0
    )
    result = doctest.DocTestRunner().run(test)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_in_the_reference(vspace, name):
    parts = re.split(r"^## ", (ROOT / "docs/commands.md").read_text(), flags=re.M)
    sections = {part.partition("\n")[0]: part for part in parts}
    command = cli.get_command(click.Context(cli), name)
    shown = [p for p in command.params if isinstance(p, click.Option) and not p.hidden]
    text = sections[name] + sections["Data options"]
    flags = [flag for p in shown for flag in p.opts + p.secondary_opts]
    assert [flag for flag in flags if not re.search(rf"`{flag}[` ]", text)] == []
    assert set(re.findall(r"^\| `(-[\w-]+)", sections[name], re.M)) <= set(flags)
    assert vspace(name, "-h").lines[0].startswith("Example: vspace ")


def test_every_other_name_is_documented():
    for page, names in {"python.md": api.__all__, "commands.md": UNSUPPORTED}.items():
        text = (ROOT / "docs" / page).read_text()
        assert [name for name in names if not re.search(rf"`{name}[`( ]", text)] == []
    assert sorted(ABOUT) == sorted(path.name for path in DATA.glob("*.arff"))


def test_links_lead_somewhere():
    links = [
        (p, link) for p in PAGES for link in re.findall(r"\]\(([\w./-]+)(?:#.*?)?\)", p.read_text())
    ]
    assert [link for page, link in links if not (page.parent / link).exists()] == []
    assert {link for page, link in links if page == PAGES[0]} >= {
        f"docs/{p.name}" for p in PAGES[1:]
    }
