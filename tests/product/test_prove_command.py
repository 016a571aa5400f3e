import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import verify
from verify.cli import prove as prove_command

ROWS = ["x^2 >= 0 for x in [-1, 1]", "x - 1 >= 0 for x in [0, 2]", "1/x > 0 for x in [0, 1]"]
VERDICTS = ["proved", "refuted", "undefined"]


def verdicts(run):
    return [row.get("verdict", "error") for row in sorted(run.rows, key=lambda row: row["id"])]


@pytest.mark.parametrize(
    ("statement", "status", "words"),
    [
        (ROWS[0], 0, "proved"),
        (ROWS[1], 1, "refuted at x = 0: the left side is -1, the right side 0"),
        (ROWS[2], 1, "undefined at x = 0: 1/x has no value"),
        ("-1<=0", 0, "proved"),
        ("x > 5 for x in [0, 1] if x > 2", 0, "perhaps vacuously"),
    ],
)
def test_the_verdict_sets_the_exit_status(verify_command, statement, status, words):
    run = verify_command("prove", statement)
    assert run.status == status and words in run.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["prove", "sinn(x) > 0 for x in [1, 2]"], "column 1: unknown function sinn; did you mean sin?"),
        (["prove", "x > 0"], "the variable x has no domain"),
        (["prove"], "give either a statement or --file"),
        (["prove", "--file", "absent.txt"], "absent.txt: No such file"),
        (["prove", "--file", os.devnull], "holds no rows"),
        (["prove", "--file", "."], "Is a directory"),
        (["prove", "1 > 0", "--timeout", "nan"], "positive number of seconds"),
        (["prove", "1 > 0", "--jobs", "0"], "positive integer"),
        (["proof"], "invalid choice"),
        ([], "commands:"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(verify_command, arguments, words):
    run = verify_command(*arguments)
    assert (run.status, run.out) == (2, "")
    assert words in run.err and "Traceback" not in run.err


def test_a_bad_row_stops_no_other(verify_command):
    rows = [json.dumps({"id": n, "statement": text}) for n, text in enumerate(ROWS, 5)]
    Path("rows.jsonl").write_text("\n".join(["{not json", "[1]", '{"statement": 3}', '{"statement": "1 <"}', *rows]))
    run = verify_command("prove", "--file", "rows.jsonl", "--json")
    assert (run.status, verdicts(run)) == (2, ["error"] * 4 + VERDICTS)
    by_id = {row["id"]: row for row in run.rows}
    assert by_id[4]["error"].startswith("line 4, column 4")
    assert by_id[6]["witness"] == {"x": "0"} and by_id[6]["seconds"] > 0


@pytest.mark.parametrize(
    "content",
    [
        "\r\n".join(ROWS) + "\r\n",
        "\r".join(ROWS),
        "\ufeff# heading\n\n" + "  # why\n\n".join(ROWS),
        "\n".join(ROWS).replace(" ", "\u00a0").replace("-", "\u2212").replace(">=", "≥"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(verify_command, content):
    Path("rows.txt").write_bytes(content.encode())
    assert verdicts(verify_command("prove", "--file", "rows.txt", "--json")) == VERDICTS


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_by_name(verify_command, encoding):
    Path("rows.txt").write_bytes("2·3 > 5\n".encode(encoding))
    run = verify_command("prove", "--file", "rows.txt")
    assert run.status == 2 and "UTF-8" in run.err


@pytest.mark.skipif(sys.platform != "linux", reason="workers inherit the patch by fork")
def test_a_row_that_aborts_the_interpreter_is_open(verify_command, monkeypatch):
    parse = prove_command.parse
    monkeypatch.setattr(prove_command, "parse", lambda text: os._exit(9) if text == "fatal" else parse(text))
    Path("rows.txt").write_text(f"fatal\n{ROWS[0]}\n")
    run = verify_command("prove", "--file", "rows.txt", "--json", "--jobs", 1)
    assert (run.status, verdicts(run)) == (3, ["open", "proved"])
    assert "its worker died" in run.rows[0]["reason"]


def test_certificates_of_every_verdict_replay(verify_command):
    Path("rows.txt").write_text("\n".join(ROWS))
    verify_command("prove", "--file", "rows.txt", "--out", "kept")
    run = verify_command("replay", "kept", "--json")
    assert run.status == 0
    assert {row["statement"]: row["verdict"] for row in run.rows} == dict(zip(ROWS, VERDICTS, strict=True))


def test_standard_input_is_a_file():
    command = [sys.executable, "-m", "verify", "prove", "--file", "-", "--json"]
    done = subprocess.run(command, input=ROWS[0], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["verdict"] == "proved"


def test_prove_in_python_gives_a_result_that_is_no_boolean():
    result = verify.prove(ROWS[1])
    assert (result.verdict, result.witness) == ("refuted", {"x": "0"})
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(result)
    with pytest.raises(verify.InputError, match="put it in quotes"):
        verify.prove(2 > 1)


def test_a_sympy_statement_is_echoed_as_it_was_read():
    import sympy

    x = sympy.Symbol("x")
    result = verify.prove(x / x + x >= 1, domains={x: sympy.Interval(0, 1)})
    assert (result.verdict, result.text) == ("proved", "1 + x >= 1 for x in [0, 1]")
