import pytest

from paraph import ParaphError
from paraph.demo import run_demo


def test_the_demo_tells_its_exhibits_apart_and_can_run_again(cli, tmp_path):
    done = cli("demo")
    assert done.returncode == 0, done.stderr
    assert len((tmp_path / "paraph-demo/day/results.csv").read_text().splitlines()) == 1 + 20

    tour = run_demo(tmp_path / "paraph-demo")

    results = {each.image.stem: each.result for each in tour.exhibits}
    assert results["genuine"].score > max(results["forgery"].score, results["stranger"].score)
    assert (results["copy"].decision, results["copy"].reasons[0].code) == ("review", "copy_of_reference")
    assert results["blank"].decision == "unusable"
    for each in tour.exhibits:
        assert each.report.as_uri() in done.stdout
        assert f'class="verdict {each.result.decision}"' in each.report.read_text(encoding="utf-8")


def test_the_demo_leaves_a_users_folder_alone(tmp_path):
    (tmp_path / "genuine.png").write_bytes(b"mine")
    with pytest.raises(ParaphError, match="--out"):
        run_demo(tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]
