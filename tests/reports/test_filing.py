"""Reports that are kept: on whole documents, on cases, and as PDF files."""

import hashlib
import html
import re

import pypdfium2
import pytest
from images.files import saved
from verifier.papers import LEFT, RIGHT, signed_contract

import paraph
from paraph.registry import case_report
from paraph.reports.verification import write_report
from paraph.reports.wording import verbal_support
from paraph.synthesis import Hand

ANN, BOB = Hand(3), Hand(0)
LAX = paraph.Policy(false_accept=0.1)


def text_of(report):
    """With single spaces, whichever the format."""
    if report.startswith(b"%PDF"):
        return " ".join(
            word for page in pypdfium2.PdfDocument(report) for word in page.get_textpage().get_text_range().split()
        )
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", report.decode())).split())


@pytest.fixture(params=["html", "pdf"])
def kind(request):
    return request.param


@pytest.fixture
def written(kind, tmp_path):
    def write(explanation, **options):
        write_report(explanation, tmp_path / f"report.{kind}", **options)
        return text_of((tmp_path / f"report.{kind}").read_bytes())

    return write


@pytest.fixture(scope="module")
def references():
    return [saved(ANN.genuine(index), "PNG") for index in range(3)]


@pytest.fixture(scope="module")
def profile(verifier, references):
    return verifier.enroll(references)


@pytest.fixture(scope="module")
def lease():
    return saved(signed_contract(BOB.genuine(0), ANN.genuine(5)), "PNG", compress_level=1)


@pytest.fixture
def registry(tmp_path, references):
    with paraph.Registry(tmp_path / "paraph.db") as store:
        store.enroll("ann", references)
        yield store


@pytest.mark.parametrize(
    ("score", "words"),
    [
        (0.2, "neither"),
        (0.8, "weak support for the signer"),
        (-1.5, "moderate support for someone else"),
        (2.5, "moderately strong support"),
        (9, "is strong support"),
    ],
)
def test_the_verbal_scale_stops_where_the_trials_do(score, words):
    assert words in verbal_support(score, 3.7)


def test_every_signature_is_shown_and_the_references_once(written, verifier, profile, lease):
    text = written(verifier.explain(lease, profile), source=lease)
    assert all(part in text for part in ("There are 2 signatures", "Signature 1", "Signature 2", "Page 1 of 1"))
    assert (text.count("As scanned"), text.count("3 references")) == (2, 1)
    assert hashlib.sha256(lease).hexdigest() in text


def test_a_form_shows_each_field(written, verifier, profile, lease):
    form = paraph.Form([paraph.Field("<b>{nb}", zone=LEFT), paraph.Field("buyer", zone=RIGHT, signer="ann")])
    text = written(verifier.explain_form(lease, form, {"ann": profile}, policy=LAX), source=lease)
    assert all(part in text for part in ("signed as the form requires", "<b>{nb} 1 signed anyone", "Field: buyer"))


def test_a_copy_is_laid_over_its_reference_and_gets_no_likelihood(written, verifier, profile, references):
    text = written(verifier.explain(references[1], profile))
    assert "reference 2 orange" in text
    assert "ENFSI" not in text


def test_a_case_is_reported_as_it_was_decided_and_the_log_stays(registry, references, kind):
    case = registry.verify(forgery := saved(ANN.skilled(0), "PNG"), "ann", label="Иванов 7", force_review=True)
    registry.reviews.decide(case.id, "reject", by="Zoë", note="Drawn slowly. " * 100)
    registry.signers.retire("ann", case.reference_ids[0])
    before = registry.cases.list().items
    text = text_of(case_report(registry, case.id, kind))
    assert re.search(r"Reject\.? Decided by Zoë", text)
    facts = "Иванов 7", f"The machine answered {case.decision}", case.result.model, paraph.__version__, "since retired"
    assert all(each in text for each in (*facts, "3 references", "not the opinion of a document examiner"))
    assert all(hashlib.sha256(file).hexdigest() in text for file in (forgery, *references))
    assert text.count("slowly.") == 100
    assert registry.cases.list().items == before


def test_another_model_changes_no_figure(registry, tmp_path):
    case = registry.verify(ANN.genuine(5), "ann")
    score = re.search(r"Score .*?\d\.\d", text_of(case_report(registry, case, "html")))[0]
    with paraph.Registry(tmp_path / "paraph.db", paraph.Verifier("shadow-code")) as later:
        text = text_of(case_report(later, case, "html"))
    assert score in text and case.result.model in text and "Another model" in text
    assert "Where the score lies" not in text


def test_an_unreadable_item_has_a_report_too(registry, kind):
    case = registry.verify(b"torn", "ann")
    assert case.reasons[0].message in text_of(case_report(registry, case, kind))


def test_a_pdf_drops_no_character_for_want_of_a_font(verifier, references, tmp_path):
    profile = verifier.enroll(references[0], names=["Ωmega\ue000\u202e"])
    write_report(verifier.explain(ANN.genuine(5), profile), tmp_path / "why.pdf")
    assert "Ωmega[U+E000][U+202E]" in text_of((tmp_path / "why.pdf").read_bytes())


def test_a_pdf_report_replaces_only_an_earlier_report(verifier, profile, tmp_path):
    explanation = verifier.explain(ANN.genuine(5), profile)
    ANN.genuine(5).save(tmp_path / "scan.pdf")
    with pytest.raises(paraph.ParaphError, match="may be a scan"):
        write_report(explanation, tmp_path / "scan.pdf")
    for _ in range(2):
        write_report(explanation, tmp_path / "why.pdf")
    assert (tmp_path / "why.pdf").stat().st_mode & 0o777 == 0o600


def test_the_command_files_a_case(cli, registry, tmp_path):
    registry.verify(ANN.genuine(5), "ann")
    assert cli("cases", "report", 1, "--out", "case.pdf").returncode == 0
    assert "ENFSI" in text_of((tmp_path / "case.pdf").read_bytes())
    assert "no case 2" in cli("cases", "report", 2, "--out", "case.pdf").stderr
