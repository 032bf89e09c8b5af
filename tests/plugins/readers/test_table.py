import io
import tracemalloc

import numpy as np
import pytest
from openpyxl import Workbook

import milkit

PLAIN = "bag,label,a,b\nZürich,yes,1.5,-2\nZürich,yes,0.25,3\n1.10,no,4,5.5\n"
EXPECTED = {"Zürich": ("yes", [[1.5, -2], [0.25, 3]]), "1.10": ("no", [[4, 5.5]])}
EUROPEAN = "bag;label;a;b\nZürich;yes;1,5;-2\nZürich;yes;0,25;3\n1.10;no;4;5,5\n"
VARIATIONS = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "pipes": PLAIN.replace(",", "|"),
    "spaces": PLAIN.replace(",", "   "),
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": EUROPEAN.encode("cp1252"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "heading case": PLAIN.replace("bag,label", "Bag ID,CLASS"),
    "label case": PLAIN.replace("yes,0", "YES,0"),
    "padding": PLAIN.replace(",", " , "),
    "blank rows": "\n" + PLAIN.replace("\n", "\n,,,\n\n"),
    "title": "Assay results\n\n" + PLAIN,
    "title with commas": "Assay 7, exported 2024,,\n" + PLAIN,
    "separator line": "sep=;\n" + EUROPEAN,
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "repeated header": PLAIN.replace("1.10", "bag,label,a,b\n1.10"),
    "row of totals": PLAIN + "Total,,5.75,6.5\n",
    "decomposed accent": PLAIN.replace("ü", "u\u0308", 1),
    "true minus": PLAIN.replace("-", "−"),
    "label on the first row only": PLAIN.replace("yes,0", ",0"),
    "other order": "a,label,b,bag\n1.5,yes,-2,Zürich\n4,no,5.5,1.10\n0.25,yes,3,Zürich\n",
    "R's row names": "bag,label,a,b\n1,Zürich,yes,1.5,-2\n2,Zürich,yes,.25,3\n3,1.10,no,4,5.5\n",
}


@pytest.mark.parametrize("content", VARIATIONS.values(), ids=VARIATIONS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, bags, content):
    data = read(content)
    assert bags(data) == EXPECTED
    assert list(data.feature_names) == ["a", "b"]


def workbook(**sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_workbook_is_read_past_a_cover_sheet_a_title_and_a_margin(read, bags, refusal):
    rows = [
        ["Bag", "Label", "a", "b"],
        ["Zürich", "yes", 1.5, -2],
        [],
        ["Zürich", "yes", "0.25", 3],
    ]
    rows = [["Results"], [], *([None, *row] for row in [*rows, ["1.10", "no", 4, 5.5]])]
    content = workbook(notes=[["Read me"]], assay=rows, more=[["bag", "a"], [7, 1]])
    assert bags(read(content, "data.xlsx")) == EXPECTED
    assert "only 'assay' is read" in read.said
    assert bags(read(content, "data.xlsx", reader="table:worksheet=more")) == {"7": (None, [[1]])}
    assert "not a readable xlsx" in refusal(content[:900], "data.xlsx")


@pytest.mark.parametrize(
    "heading", ["", "Unnamed: 0", "index", "patient_id", "PatientID", "fold", "coord_x"]
)
def test_an_id_or_an_index_never_becomes_a_feature_silently(read, heading):
    data = read(f"{heading},bag,label,a\n0,p,1,5\n1,q,0,6\n")
    assert data.instances.tolist() == [[5], [6]]
    assert "not features" in read.said


def test_a_row_counter_under_any_other_name_is_pointed_out(read):
    read("bag,label,n,a\n" + "".join(f"b,1,{i + 1},{i * i}\n" for i in range(9)))
    assert "count the rows" in read.said
    assert "'n'" in read.said


def test_other_columns_are_kept_with_their_bag_or_their_instance(read):
    text = "bag,label,conformer,site,note,age,a\np,1,c1,Rome,u,61,1\nq,0,c1,Oslo,v,07,2\n"
    data = read(text + "p,1,c2,Rome,w,61,3\n", ignore_columns=["AGE"])
    assert list(data.instance_ids) == ["c1", "c2", "c1"]
    assert {n: list(v) for n, v in data.bag_columns.items()} == {
        "site": ["Rome", "Oslo"],
        "age": ["61", "07"],
    }
    assert list(data.instance_columns["note"]) == ["u", "w", "v"]


def test_without_a_bag_column_each_row_is_a_bag_and_milkit_says_so(read, bags):
    assert bags(read("id,a,y\n007,1,0\n7,2,1\n")) == {"007": (0, [[1]]), "7": (1, [[2]])}
    assert "each row is a bag" in read.said


def test_a_second_label_column_is_not_a_feature(read):
    assert list(read("bag,class,label,a\np,1,1,5\nq,0,0,6\n").feature_names) == ["a"]


def test_a_headerless_file_needs_its_roles(read, refusal, bags):
    text = "target,7,0.5,2\ntarget,7,1.5,3\ndecoy,007,2.5,4\n"
    assert "--label-column 1 --bag-column 2" in refusal(text)
    assert bags(read(text, label_column=1, bag_column="2")) == {
        "7": ("target", [[0.5, 2], [1.5, 3]]),
        "007": ("decoy", [[2.5, 4]]),
    }


def test_numbered_headings_are_still_a_header(read):
    assert read("bag,label,400,410\np,u,1,2\n").instances.tolist() == [[1, 2]]


def test_an_unknown_column_gets_the_nearest_name(refusal):
    assert "Did you mean 'label'?" in refusal(PLAIN, label_column="lable")


@pytest.mark.parametrize("cell", ['"1,234"', "1_000", "12%", "<5", "1 200", "abc", "５"])
def test_a_cell_that_is_not_plainly_a_number_is_named(refusal, cell):
    message = refusal(f"bag,label,a\np,1,0.5\nq,0,{cell}\n")
    assert f"bag 'q', row 3, column 'a': {cell.strip(chr(34))!r}" in message


def test_an_ambiguous_comma_is_settled_by_the_user(read, refusal):
    text = "bag\tlabel\ta\np\t1,250\t1,500\nq\t2,125\t3,250\n"
    assert "decimal=comma" in refusal(text)
    data = read(text, reader="table:decimal=comma")
    assert (data.instances.tolist(), data.y.tolist()) == ([[1.5], [3.25]], [1.25, 2.125])


@pytest.mark.parametrize("cell", ["#DIV/0!", "about 5", ">10"])
def test_a_word_among_real_labels_does_not_make_them_classes(refusal, cell):
    assert f"bag 'q': {cell!r}" in refusal(f"bag,label,a\np,6.5,1\nq,{cell},2\n")


def test_a_point_among_decimal_commas_is_not_guessed(refusal):
    assert "'1.200'" in refusal("bag;label;a\np;1;0,5\nq;0;1.200\n")


def test_rows_of_another_width_and_without_an_id_are_named(refusal):
    message = refusal(PLAIN + "r,no,1\ns,no,1,2,3\n,no,1,2\n")
    assert all(part in message for part in ("row 5 has 3", "row 6 has 5", "without a bag id"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), ("bag,label,a\n", "no rows"), (b"\x00\x81\x00" * 9, "not text")],
)
def test_a_file_without_a_table_is_refused(refusal, content, cause):
    assert cause in refusal(content)


def test_a_table_over_the_memory_budget_is_refused(refusal):
    with milkit.use_memory(1000):
        assert "memory budget" in refusal("bag,a\n" + "p,1\n" * 500)


def test_reading_scattered_rows_needs_no_second_matrix(tmp_path, monkeypatch):
    monkeypatch.setattr("milkit_plugins.readers.text._SAMPLE_BYTES", 2**14)
    monkeypatch.setattr("milkit_plugins.readers.assembly._BATCH_CELLS", 2**10)
    values = np.random.default_rng(0).integers(10, size=(8000, 100))
    values[:, 0] = np.arange(len(values)) % 50
    header = ",".join(["bag", *(f"f{i}" for i in range(99))])
    np.savetxt(tmp_path / "big.csv", values, "%d", ",", header=header, comments="")
    milkit.read(tmp_path / "big.csv")  # imports are not the reader's memory
    tracemalloc.start()
    data = milkit.read(tmp_path / "big.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(data[3].instances, values[3::50, 1:])
    assert peak < 1.5 * data.instances.nbytes
