import csv
import io
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph import ParaphError
from paraph.tables import as_text_cell, named_file, read_rows

CLEAN = [{"id": "00123", "signer": "Zoë, A"}, {"id": "7", "signer": ""}]


def read(folder, content, **options):
    path = folder / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_rows(path, ["id", "signer"], **options))


@pytest.mark.parametrize(
    "text",
    [
        'id,signer\n00123,"Zoë, A"\n7,\n',
        "\ufeffid;signer\r\n00123;Zoë, A\r\n7;\r\n",
        "id\tsigner\r00123\tZoë, A\r7",
        "sep=|\nid|signer\n00123|Zoë, A\n7|\n",
        ' ID , "Signer" \n 00123 , "Zoë, A"\n7\n',
        'Cheques; Monday, 3 May\n,\n\nid,signer\n\n00123,"Zoë, A"\n , \n7,\n\n',
        ',id,signer,\n,00123,"Zoë, A",\n,7,,,,\n',
        'id,signer\n="00123","Zoë, A"\nid,signer\n7,\n',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text):
    assert [row.cells for row in read(tmp_path, text)] == CLEAN


def test_lines_count_from_the_top_of_the_file(tmp_path):
    assert [row.line for row in read(tmp_path, 'Title\nid,signer\n\n1,"a\nb"\n2,c\n')] == [5, 6]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("Title\nid;name\n1;a\n", "no column signer. Line 2 reads 'id;name'"),
        ("id,signer,ID\n", "column id twice"),
        ("id,signer\n1,a,b\n", "Line 2 has more cells"),
        ('id,signer\n1,a\n2,"b\n3,c\n', "line 3 is not valid CSV"),
        ("id,signer\n1,Zoë\n".encode("cp1252"), "not UTF-8"),
        ("id,signer\n".encode("utf-16"), "not UTF-8"),
        pytest.param("x" * 200_000, "100,000 characters", id="endless"),
    ],
)
def test_an_error_names_its_cause(tmp_path, content, cause):
    with pytest.raises(ParaphError, match=cause):
        read(tmp_path, content)


def test_faulty_rows_can_be_kept(tmp_path):
    rows = read(tmp_path, "id,signer\n1,a,b\n2,c\n", keep_faulty=True)
    assert [(row.cells["id"], bool(row.fault)) for row in rows] == [("1", True), ("2", False)]


CELLS = st.text('ab,;\t"\né 0', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELLS, CELLS)), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_comes_back(tmp_path_factory, records, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "signer"), *records])
    assert [tuple(row.cells.values()) for row in read(tmp_path_factory.getbasetemp(), text.getvalue())] == records


def test_a_windows_path_is_found_beside_the_table(tmp_path):
    assert named_file(tmp_path / "cases.csv", r"scans\1.png") == tmp_path / "scans" / "1.png"


@pytest.mark.parametrize(("stored", "typed"), list(permutations(["Zo\u00eb.png", "Zoe\u0308.png"])))
def test_a_file_is_found_however_its_accent_is_encoded(tmp_path, stored, typed):
    (tmp_path / stored).write_text("scan")
    assert named_file(tmp_path / "cases.csv", typed).read_text() == "scan"


def test_text_cannot_become_a_formula():
    cells = ["=1+1", "+1", "-1", "@a", " =1", "\t1", "a;=1", "00123", "a-b"]
    assert list(map(as_text_cell, cells)) == ["'=1+1", "'+1", "'-1", "'@a", "' =1", "'\t1", "a;'=1", "00123", "a-b"]
