"""`verify prove`: decides statements."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..budget import Budget
from ..constants.notation import read_notation
from ..decide import Decision, decide
from ..falsify import admissible_point
from ..kernel.parser import parse
from ..kernel.statements import Statement
from ..remainder import verdict_elsewhere
from ..report.terminal import VACUOUS, failure, printable
from ..search.boxes import spreading
from ..workers import Workers, cores
from .certified import asymptotic_answer, show_asymptotic
from .options import add_json, add_latex, add_out, add_statements, add_workers
from .plotting import add_plot, answer_and_plot
from .rows import Answer, Row, rows_of, statement_of


def configure(parser: ArgumentParser) -> None:
    add_statements(parser)
    add_latex(parser)
    parser.add_argument("--explain", action="store_true", help="put each proof into words")
    add_plot(parser)
    add_out(parser)
    add_json(parser)
    add_workers(parser)


def run(options: Namespace) -> int:
    rows, options.spread = rows_of(options), (1, None)
    if options.file is None:  # A lone statement is decided here, and the workers take the parts of a large tree.
        options.spread, options.scheduler = (options.jobs or cores(), options.scheduler), None
        with Workers(*options.spread):  # A scheduler that cannot be reached is reported at once.
            pass
    return answer_and_plot(options, rows, _answer, _show)


def _answer(row: Row, options: Namespace) -> Answer:
    text = statement_of(row, options)
    if notation := read_notation(text):
        return asymptotic_answer(text, notation, options)
    statement = parse(text)
    with spreading(*options.spread):
        decision = decide(statement, budget := Budget(options.timeout), describes=True)
    answer: Answer = {"verdict": decision.verdict}
    if decision.witness is not None:
        found = decision.witness.to_json()
        answer |= {"witness": found.pop("point"), **found}
        if rest := verdict_elsewhere(statement, decision.witness, budget):
            answer["elsewhere"] = rest
    elif decision.verdict == "open":
        answer["reason"] = decision.reason
    elif admissible_point(statement) is None:
        answer["vacuous"] = True
    if options.explain and decision.proof is not None:
        from ..explanation import as_text, explain_proof

        answer["explanation"] = as_text(explain_proof(statement, decision.proof))
    if text != row.fields.get("statement"):
        answer["statement"] = text
    if options.out and decision.verdict != "open":
        answer |= _certified(text, statement, decision, options)
    return answer | {"_text": text, "_is_alone": row.line is None}


def _certified(text: str, statement: Statement, decision: Decision, options: Namespace) -> Answer:
    from ..audit.jobs import lone_job
    from ..audit.work import certificate_of

    certificate = certificate_of(decision, lone_job(text, options.timeout), statement)
    if certificate.verdict != decision.verdict:
        return {"verdict": "open", "reason": certificate.recorded["reason"]}
    name = f"{certificate.digest[:16]}.json"
    return {"certificate": str(options.out / name), "_files": {name: str(certificate)}}


def _show(answer: Answer) -> str:
    if "asymptotic" in answer:
        return show_asymptotic(answer)
    verdict, is_alone = answer["verdict"], answer.get("_is_alone")
    if verdict == "open":
        lines = [f"open: {answer['reason']}"]
    elif verdict == "proved":
        lines = [f"proved{VACUOUS if answer.get('vacuous') else ''}", *answer.get("explanation", ())]
    else:
        lines = [failure(verdict, answer["witness"], answer.get("sides", ()), answer.get("subterm", ""))]
        lines += [answer["elsewhere"]] if "elsewhere" in answer else []
    if "statement" in answer:
        lines.append(f"read as: {answer['statement']}")
    elif not is_alone and "_text" in answer and verdict != "proved":
        lines.append(answer["_text"].strip()[:200])
    if "certificate" in answer:
        lines.append(f"certificate: {answer['certificate']}")
    if is_alone and verdict in ("refuted", "undefined") and answer["witness"]:
        lines.append("`verify repair` looks for the nearest true statements.")
    return printable("\n  ".join(lines))
