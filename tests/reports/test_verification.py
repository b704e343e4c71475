import base64
import io
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import paraph
from paraph.ink.signature import Ink
from paraph.reports.pictures import MATCH_COLOURS, colour_strokes, scanned_region
from paraph.reports.scale import score_scale
from paraph.reports.verification import write_report
from paraph.reports.wording import score_meaning, shown_score


@pytest.fixture(scope="module")
def genuine(generated):
    return sorted((generated / "signer-001/genuine").iterdir())


@pytest.fixture(scope="module")
def explanation(verifier, genuine):
    return verifier.explain(genuine[5], verifier.enroll(genuine[:3]))


@pytest.fixture
def report(tmp_path):
    def written(explanation, **options):
        write_report(explanation, tmp_path / "new/report.html", **options)
        return (tmp_path / "new/report.html").read_text(encoding="utf-8")

    return written


def pictures(page):
    return [Image.open(io.BytesIO(base64.b64decode(data))) for data in re.findall(r'base64,([^"]+)"', page)]


def test_holds_every_picture_and_reason_and_links_to_nothing(report, explanation, genuine):
    page = report(explanation, source=genuine[5])
    assert len(pictures(page)) == 2 + 3
    assert all(f'data-code="{reason.code}"' in page for reason in explanation.result.reasons)
    assert not re.search(r'<script|<link|href=|src="(?!data:)|url\(', page)
    assert str(genuine[0].parent) not in page
    assert len(pictures(report(explanation))) == 1 + 3


def test_an_unusable_image_gets_its_reason_and_no_score(report, verifier, explanation):
    unusable = verifier.explain(b"torn", explanation.profile)
    page = report(unusable, source=b"torn")
    assert f'data-code="{unusable.result.reasons[0].code}"' in page
    assert "Where the score lies" not in page


def test_a_method_without_a_match_map_shows_plain_ink(report, explanation):
    assert "Unlike the references" in report(explanation)
    assert "Unlike the references" not in report(replace(explanation, match_map=None))


def test_warnings_are_shown_and_names_stay_text(report, verifier, genuine):
    profile = verifier.enroll([genuine[0], genuine[0]], names=["<i>one", "<i>two"])
    page = report(verifier.explain(genuine[0], profile))
    assert "&lt;i&gt;two repeats &lt;i&gt;one" in page
    assert "<i>" not in page
    assert "times as probable" not in page, "a copy's score is no evidence"


def test_the_score_is_capped_at_the_bound(report, explanation):
    level, result = replace(explanation.level, bound=3), replace(explanation.result, score=47.3)
    page = report(replace(explanation, level=level, result=result))
    assert "≥ +3.0" in page
    assert "+47.3" not in page


@pytest.mark.parametrize(
    ("score", "shown", "meaning"),
    [
        (2, "+2.0", "about 100 times as probable for a genuine"),
        (-0.02, "0.0", "about as probable"),
        (-9, "≤ \N{MINUS SIGN}3.0", "at least 1,000 times as probable for a skilled forgery"),
    ],
)
def test_scores_in_words(score, shown, meaning):
    assert shown_score(score, 3) == shown
    assert meaning in score_meaning(score, 3)


@pytest.mark.parametrize("policy", [paraph.Policy(), paraph.Policy(1e-6, None), paraph.Policy(0.5, 0.5)])
@pytest.mark.parametrize("score", [-1e6, -2, 0, 2, 1e6])
def test_the_marker_stands_in_the_zone_that_the_score_earns(explanation, score, policy):
    reject_below, accept_from = explanation.level.thresholds(policy)
    earned = "accept" if score >= accept_from else "reject" if score < reject_below else "review"
    drawing = score_scale(score, explanation.level, policy)
    left, width = re.search(rf'zone-{earned}">\s*<rect x="(.*?)".*?width="(.*?)"', drawing).groups()
    assert 0 <= float(re.search(r'"marker" d="M(\S+)', drawing)[1]) - float(left) <= float(width)


def test_strokes_take_the_colour_of_their_match():
    pixels, match = np.zeros((50, 200), np.uint8), np.zeros((50, 200), np.float32)
    pixels[20:30], match[:, 100:] = 255, 1
    picture = colour_strokes(Ink(pixels, (0, 0, 200, 50)), match)
    assert picture.getpixel((50, picture.height // 2)) == MATCH_COLOURS[0]
    assert picture.getpixel((150, picture.height // 2)) == MATCH_COLOURS[-1]
    assert picture.getpixel((150, 8)) == (255, 255, 255)


def test_the_scan_shows_the_signatures_part_of_its_page_alone():
    page = np.full((900, 1200), 255, np.uint8)
    page[50:80, 50:400], page[700:800, 800:1100] = 100, 0
    file = io.BytesIO()
    Image.new("L", (1200, 900), 100).save(file, "tiff", save_all=True, append_images=[Image.fromarray(page)])
    region = np.asarray(scanned_region(file.getvalue(), Ink(page[:1, :1], (800, 700, 1100, 800), page=2)))
    assert set(np.unique(region)) == {0, 255}
    assert (region == 0).sum() == 100 * 300


def test_a_report_is_private_and_replaces_no_other_kind_of_file(explanation, tmp_path):
    for name in ("cheque.PNG", "paraph.db", "cases.csv"):
        with pytest.raises(paraph.ParaphError, match=r"\.html"):
            write_report(explanation, tmp_path / name)
    write_report(explanation, tmp_path / "why.html")
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [("why.html", 0o600)]


def test_writing_a_report_does_not_wait_for_matplotlib():
    code = "import sys, paraph.reports.verification; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
