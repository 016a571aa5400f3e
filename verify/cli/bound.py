"""`verify bound`: encloses a supremum or an infimum, or tabulates one against a parameter."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..budget import Budget
from ..constants.tables import FORMATS, parameter_values, region_at, table
from ..constants.wording import describe_bound
from ..kernel.clock import start_up
from ..kernel.errors import InputError
from ..report.terminal import printable
from .certified import SEARCH_SHARE, certificates_of, with_certificates
from .options import add_digits, add_file, add_json, add_out, add_workers
from .plotting import add_plot, check_plot, draw
from .rows import Answer, Row, answer_rows, read_rows
from .status import Status

_UNANSWERED = {"lower": "-oo", "upper": "oo", "verdict": "open"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--sup", metavar="EXPR", help='such as "log(1 + x)/sqrt(x) for x in (0, oo)"')
    parser.add_argument("--inf", metavar="EXPR", help="likewise")
    add_file(parser)
    add_digits(parser, 8)
    parser.add_argument("--table", metavar="NAME=VALUES", help='one bound for each value: "d=1..10" or "theta=1/2,1,2"')
    parser.add_argument("--format", choices=FORMATS, default="text", help="of the table (default: text)")
    add_plot(parser, views=False)
    add_out(parser)
    add_json(parser)
    add_workers(parser)


def run(options: Namespace) -> int:
    given = {goal: text for goal in ("sup", "inf") if (text := getattr(options, goal)) is not None}
    if len(given) + (options.file is not None) != 1:
        raise InputError("give one of --sup EXPR, --inf EXPR and --file F")
    check_plot(options)
    if options.table is None and options.format != "text":
        raise InputError("--format is that of a table", hint="add --table NAME=VALUES, or use --json")
    if options.file is not None:
        if options.table is not None:
            raise InputError("--table goes with --sup or --inf")
        return answer_rows(options, read_rows(options.file), _answer, _show, unanswered=_UNANSWERED)
    ((goal, text),) = given.items()
    if options.table is not None:
        return _tabulate(options, goal, text)
    answers: list[Answer] = []
    rows = [Row(1, {"goal": goal, "statement": text})]
    status = answer_rows(options, rows, _answer, _show, unanswered=_UNANSWERED, collect=answers.append)
    draw(options, "bound", text, answers[0])
    return status


def _tabulate(options: Namespace, goal: str, text: str) -> Status:
    name, values = parameter_values(options.table)
    region_at(text, {name: values[0]})
    rows = [Row(value, {"goal": goal, "statement": text, "at": {name: value}}) for value in dict.fromkeys(values)]
    answers: list[Answer] = []
    status = answer_rows(options, rows, _answer, None, unanswered=_UNANSWERED, collect=answers.append)
    by_value = {answer["id"]: answer for answer in answers}
    ordered = [(row.id, by_value[row.id]) for row in rows]
    if not options.json:
        print(printable(table(name, ordered, options.format)))
    draw(options, "table", text, {"goal": goal, "name": name, "rows": ordered})
    return status


def _answer(row: Row, options: Namespace) -> Answer:
    with start_up():
        from ..constants.bounds import enclose
        from ..constants.points import names_bound_in

    goal, text, at = row.fields.get("goal"), row.text(), row.fields.get("at", {})
    if goal is None and text.lstrip()[:4] in ("sup ", "inf "):
        goal, text = text.lstrip()[:3], text.replace(text.lstrip()[:3], "   ", 1)
    if goal not in ("sup", "inf"):
        raise InputError('this row needs the "goal" sup or inf', hint="a line of text starts with one of these words")
    if not isinstance(at, dict) or not all(type(value) in (str, int) for value in at.values()):
        raise InputError('"at" gives parameters their values as text')
    region = region_at(text, {name: str(value) for name, value in at.items()})
    bound = enclose(region, goal, options.digits, Budget(SEARCH_SHARE * options.timeout), scope=names_bound_in(text))
    return bound.to_json() | certificates_of(options, bound.parts)


def _show(answer: Answer) -> str:
    return with_certificates(describe_bound(answer), answer)
