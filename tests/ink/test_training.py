import shutil

import numpy as np
import pytest
from locate.documents import contract, signature

import paraph
from paraph.ink.find import extractor_for
from paraph.ink.locator import Votes
from paraph.model import load_model
from paraph.training.ink.labels import read_labels
from paraph.training.ink.locator_examples import box_targets


def test_the_targets_decode_to_their_boxes():
    boxes = [(20, 30, 150, 80), (60, 85, 290, 150)]
    wanted, _, _, *sides = box_targets(boxes, 320, 160)
    found = Votes(np.stack([20 * wanted - 10, *sides])).boxes()
    np.testing.assert_allclose(sorted(sides.tolist() for sides, _ in found), boxes, atol=0.01)


@pytest.mark.parametrize("row", ["a.png,50,10,20,90", "a.png,0.1,0.6,0.4,0.8", "a.png,5,5,inf,90", "Total,5,5,90,90"])
def test_a_bad_row_is_named_by_its_line(tmp_path, row):
    (tmp_path / "a.png").touch()
    (tmp_path / "pages.csv").write_text(f"path,left,top,right,bottom\na.png,,,,\n{row}\n")
    with pytest.raises(paraph.ParaphError, match="line 3"):
        read_labels(tmp_path / "pages.csv")


def test_networks_trained_on_any_manifest_become_part_of_a_model(tmp_path):
    pytest.importorskip("torch")
    from paraph.training.ink.loop import Training
    from paraph.training.ink.material import Material

    page, [box] = contract(signature(0))
    page.save(tmp_path / "a.jpg")
    signature(1).save(tmp_path / "b.png")
    np.save(tmp_path / "c.npy", [[9 * n, 40 * np.sin(n), n, 1, n // 20] for n in range(40)])
    (tmp_path / "pages.csv").write_text(f"path,left,top,right,bottom\na.jpg,{','.join(map(str, box))}\n")
    (tmp_path / "mine.csv").write_text("path,signer,kind\nb.png,ann,genuine\nc.npy,bob,genuine\n")
    shipped = load_model("shadow-code")
    folder = shutil.copytree(shipped.folder, tmp_path / "model")
    assert load_model(folder=folder).id == shipped.id

    material = Material([tmp_path / "mine.csv"], [tmp_path / "pages.csv"], None, seed=0, specimens=4)
    Training(material, steps=2, seed=0).run(folder / "ink")
    own = load_model(folder=folder)
    assert own.id != shipped.id and own.template_key != shipped.template_key
    networks = own.extractor.networks
    cells = networks.locator(np.zeros((1, 1, 96, 160), np.float32), np.zeros((1, 3, 3, 5), np.float32))
    assert cells.shape == (1, 10, 12, 20) and np.isfinite(cells).all()
    assert networks.segmenter(np.zeros((1, 5, 160, 672), np.float32)).shape == (1, 160, 672)


def test_unfinished_or_absent_networks_are_named(tmp_path):
    (tmp_path / "ink").mkdir()
    with pytest.raises(paraph.ParaphError, match=r"lacks screen\.onnx"):
        extractor_for(tmp_path)
    with pytest.raises(paraph.ParaphError, match="no model folder"):
        extractor_for(tmp_path / "absent")
