"""Runs the examples of each page, in order, in an empty folder.

A block with `title="NAME"` is saved as that file. A `python` block is run, as a doctest if it has prompts. In a
`console` block each command must exit with 0, or with the N of its `# exit N`, and print what is shown below it,
if anything is. `...` stands for any text, and spacing is ignored.
"""

import doctest
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks_of(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, title, text) for language, title, text in blocks if title or language in ("console", "python")]


def run_console(text):
    environment = {**os.environ, "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        done = subprocess.run(
            command, shell=True, env=environment, encoding="utf-8", stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        status = re.search(r"# exit (\d)$", command)
        printed = re.sub(r"verify: compiling .*\n", "", done.stdout)  # once on each machine
        is_as_shown = not shown or doctest.OutputChecker().check_output(shown, printed, FLAGS)
        if not is_as_shown or done.returncode != (int(status[1]) if status else 0):
            pytest.fail(f"$ {command}\n{printed}(exit {done.returncode})", pytrace=False)


def run_python(text, names):
    if ">>> " not in text:
        exec(text, names)
        return
    test, report = doctest.DocTestParser().get_doctest(text, names, "example", None, 0), []
    outcome = doctest.DocTestRunner(optionflags=FLAGS, verbose=False).run(test, out=report.append, clear_globs=False)
    assert not outcome.failed, "".join(report)
    names.update(test.globs)


@pytest.mark.parametrize("page", list(filter(blocks_of, PAGES)), ids=lambda page: page.name)
def test_the_examples_do_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for language, title, text in blocks_of(page):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "console":
            run_console(text)
        else:
            run_python(text, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`|\$[^$\n]*\$", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"(?<!\\)\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
