import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import verify
from verify.certificates.checking import replay
from verify.certificates.files import file_names
from verify.certificates.format import digest_of, loads
from verify.kernel.errors import Rejected
from verify.kernel.parser import parse

FORMAT_1 = Path(__file__).parent / "format-1"
TRUE = "x^2 + 1 >= 2*x for x in [-3, 3]"


def restated(text, statement=None, **changes):
    """The certificate with these changes, and with its digest and checksum made right again."""
    certificate = loads(text)[0]
    statement = statement or certificate.statement
    return str(replace(certificate, statement=statement, digest=digest_of(parse(statement).formula), **changes))


@pytest.fixture(scope="module")
def proved():
    return verify.prove(TRUE).certificate


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "copy")


def test_the_certificates_of_format_1_still_replay(verify_command):
    for flags in ([], ["--arb"]):
        run = verify_command("replay", FORMAT_1, "--json", *flags)
        assert run.status == 0
        assert {row["verdict"] for row in run.rows} == {"proved", "refuted", "undefined", "assumed", "open"}


def test_a_certificate_is_written_in_one_way():
    for path in FORMAT_1.glob("*.json"):
        assert str(loads(path.read_text(encoding="utf-8"))[0]) == path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "statement", ["x^2 + 1 > 2*x for x in [-3, 3]", "x^2 + 0.999 >= 2*x for x in [-3, 3]", f"{TRUE} if 1/x != 0"]
)
def test_a_false_statement_with_its_digest_recomputed_is_rejected_at_a_step(proved, statement):
    with pytest.raises(Rejected, match=r"^step \d+ \(\w+\)"):
        replay(restated(proved, statement))


def test_a_witness_is_confirmed_again():
    refuted = verify.prove("x < 1 for x in [0, 1]").certificate
    for forged in (
        restated(refuted, "x <= 1 for x in [0, 1]"),
        restated(refuted, "x < 1 for x in [0, 1)"),
        restated(refuted, verdict="undefined"),
        restated(refuted, verdict="proved"),
        restated(refuted, verdict="proved", witness={}),
        restated(refuted, witness={"point": {}}),
        restated(refuted, witness={"point": {"x": "oo"}}),
        restated(refuted, witness={"point": {"x": "1 > 0"}}),
    ):
        with pytest.raises(Rejected):
            replay(forged)


def test_a_citation_cannot_be_hidden(proved):
    steps = [{"step": 0, "rule": "cite"}]
    with pytest.raises(Rejected, match="cites a statement that it does not list"):
        replay(restated(proved, "1 > 2", proof=steps))


def test_a_statement_cannot_cite_itself(proved, verify_command):
    cites = [{"label": "me", "digest": digest_of(parse("1 > 2").formula)}]
    Path("me.json").write_text(restated(proved, "1 > 2", label="me", proof=[{"step": 0, "rule": "cite"}], cites=cites))
    run = verify_command("replay", "me.json")
    assert run.status == 1 and "run in a circle" in run.out


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[: len(text) // 2], "not valid JSON"),
        (lambda text: "", "not valid JSON"),
        (lambda text: "[" * 100_000, "nests too deep"),
        (lambda text: "[]", "not a certificate"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "it has format 2"),
        (lambda text: text.replace('"format": 1', '"format": true'), "it has format True"),
        (lambda text: text.replace('"verdict"', '"statement": "1 > 0", "verdict"'), "repeats a key"),
        (lambda text: text.replace('"verdict"', '"remark": "", "verdict"'), "unknown field"),
        (lambda text: text.replace('"verdict"', '"label": "forged", "verdict"'), "checksum"),
        (lambda text: text.replace("[-3, 3]", "[-3, 4]"), "digest|step"),
        (lambda text: text.replace('"step": 0', '"step": 1'), "step 0 is missing"),
        (lambda text: text.replace('"rule": "', '"rule": "no_', 1), "step 0 .*no such rule"),
    ],
)
def test_a_damaged_certificate_is_rejected_with_the_cause(proved, damage, words):
    with pytest.raises(Rejected, match=words):
        replay(damage(proved))


def test_a_certificate_survives_an_editor_and_a_checkout(proved, verify_command):
    Path("saved.json").write_bytes(("\ufeff" + json.dumps(json.loads(proved), indent=4)).replace("\n", "\r\n").encode())
    assert verify_command("replay", "saved.json").status == 0


def test_one_file_is_replayed_with_all_that_it_rests_on(folder, verify_command):
    assert verify_command("replay", folder / "corollary.json", "--json").rows[0]["assumes"] == [
        "growth",
        "measurability",
    ]
    (folder / "growth.json").unlink()
    run = verify_command("replay", folder / "corollary.json")
    assert run.status == 1 and "rejected" in run.out


def test_a_forged_foundation_fails_what_rests_on_it(folder, verify_command):
    growth = folder / "growth.json"
    growth.write_text(restated(growth.read_text(), verdict="proved", proof=[{"step": 0, "rule": "evident"}]))
    assert "rests on growth.json, which does not replay" in verify_command("replay", folder / "corollary.json").out


@pytest.mark.parametrize(("path", "words"), [("absent", "no such file"), (".", "holds no certificates")])
def test_nothing_to_replay_is_bad_input(verify_command, path, words):
    run = verify_command("replay", path)
    assert run.status == 2 and words in run.err


def test_variables_may_hide_constants_and_functions():
    result = verify.prove("(e + gamma)^2 >= 4*e*gamma*pi for e in [0, 9], gamma in [0, 9], pi in [0, 1]")
    assert replay(result.certificate).verdict == "proved"


def test_labels_get_distinct_portable_file_names():
    names = file_names(["(30)", "Lemma H.9", "(7)", "(7')", "../x", "ε", "δ"])
    assert (names["(30)"], names["Lemma H.9"], names["../x"]) == ("eq-30.json", "lemma-h.9.json", "x.json")
    assert len(set(names.values())) == 7
