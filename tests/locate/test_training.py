import numpy as np
import pytest
from locate.documents import contract, signature

from paraph import ParaphError
from paraph.inference import Network
from paraph.ink.locate.cells import boxes_in
from paraph.training.locator.labels import read_labels
from paraph.training.locator.windows import targets_for


def test_the_targets_decode_to_their_boxes():
    boxes = [np.array([20.0, 30, 150, 80]), np.array([60.0, 85, 290, 150])]
    wanted, _, _, *sides = targets_for(boxes)
    found = boxes_in(np.stack([20 * wanted - 10, *sides]))
    np.testing.assert_allclose(sorted(sides.tolist() for sides, _ in found), boxes, atol=0.01)


@pytest.mark.parametrize("row", ["a.png,50,10,20,90", "a.png,0.1,0.6,0.4,0.8", "a.png,5,5,inf,90", "Total,5,5,90,90"])
def test_a_bad_row_is_named_by_its_line(tmp_path, row):
    (tmp_path / "a.png").touch()
    (tmp_path / "pages.csv").write_text(f"path,left,top,right,bottom\na.png,,,,\n{row}\n")
    with pytest.raises(ParaphError, match="line 3"):
        read_labels(tmp_path / "pages.csv")


def test_training_writes_a_network_for_pages_of_any_size(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from paraph.training.locator import loop

    page, [box] = contract(signature(0))
    page.save(tmp_path / "a.jpg")
    (tmp_path / "pages.csv").write_text(f"path,left,top,right,bottom\na.jpg,{','.join(map(str, box))}\n")
    monkeypatch.setattr(loop, "GENERATED_HANDS", 4)
    loop.train_locator(tmp_path / "pages.csv", [], tmp_path / "locator.onnx", steps=2, hold_out=0, seed=0)
    cells = Network(tmp_path / "locator.onnx")(np.zeros((1, 1, 96, 160), np.float32))
    assert cells.shape == (1, 5, 12, 20) and np.isfinite(cells).all()
