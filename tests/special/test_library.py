"""The library's certificates replay, and nothing rests on a lemma without replaying it."""

import json
from pathlib import Path

import pytest

import verify
from verify import library
from verify.budget import Budget
from verify.certificates.checking import replay
from verify.decide import decide
from verify.kernel.parser import parse
from verify.kernel.replay import check
from verify.library import lemmas, proofs
from verify.library.build import certify, is_current

JORDAN = "sin(pi/(2*N)) >= 1/N for N in 1..oo"


@pytest.mark.parametrize("lemma", library.LEMMAS.values(), ids=library.LEMMAS)
def test_a_lemma_follows_from_the_kernel_alone(lemma):
    assert is_current(lemma), "run python -m verify.library.build"
    assert check(lemma.formula, proofs.proof_of(lemma)) == ()


def test_each_certificate_belongs_to_a_lemma():
    assert {path.stem for path in lemmas.CERTIFICATES.iterdir()} == set(library.LEMMAS)


def test_the_manual_lists_each_lemma():
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    assert not [name for name in library.LEMMAS if f"`{name}`" not in page]


def test_a_lemma_is_proved_again_from_those_before_it():
    certificate = certify(library.gegenbauer_decay)
    assert certificate.verdict == "proved" and "gegenbauer_energy" in [cited["label"] for cited in certificate.cites]


def test_a_certificate_takes_in_the_proof_of_a_lemma_that_it_uses():
    result = verify.prove(JORDAN, using=[library.jordan.at(x="pi/(2*N)")])
    certificate = replay(str(result.certificate))
    assert certificate.verdict == "proved" and not certificate.cites
    assert any("2*x/pi" in str(step) for step in certificate.proof)


@pytest.fixture
def jordan_certificate(tmp_path, monkeypatch):
    """The path of a stand-in for the shipped file, and that file's content."""
    content = json.loads(library.jordan.path.read_text(encoding="utf-8"))
    monkeypatch.setattr(lemmas, "CERTIFICATES", tmp_path)
    proofs.proof_of.cache_clear()
    yield library.jordan.path, content
    proofs.proof_of.cache_clear()


def test_a_lemma_with_a_gap_in_its_proof_proves_nothing(jordan_certificate):
    path, content = jordan_certificate
    path.write_text(json.dumps({**content, "proof": content["proof"][:1]}))
    assert verify.prove(JORDAN, using=[library.jordan.at(x="pi/(2*N)")], timeout=2).verdict == "open"


def test_a_missing_certificate_is_named(jordan_certificate):
    with pytest.raises(verify.InputError, match="jordan.json is damaged"):
        decide(parse(JORDAN), Budget(2), using=[library.jordan.at(x="pi/(2*N)")])


def test_wrong_names_are_explained():
    with pytest.raises(AttributeError, match="did you mean jordan"):
        _ = library.jordon
    with pytest.raises(verify.InputError, match="no variable y"):
        library.jordan.at(y=1)
