import numpy as np
import pytest

from files import dataset, listed, pixels, put, read, refusal, rows, write

CLEAN = "sample,label,stroke,x,y\n0,a,0,1.5,2\n0,a,0,3,4\n0,a,1,5,6\n1,a,0,7,8\n"
SAMPLES = [([[[1.5, 2], [3, 4]], [[5, 6]]], "a", None), ([[[7, 8]]], "a", None)]
IMAGES = pixels(3, (28, 28))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("a,0,3", " a ,0,3"),
        CLEAN.replace(",", " , ") + ",,,,\n",
        "Pen data; 2024, lab B\n\n" + CLEAN.replace("sample,label", '"Sample ID",LABEL'),
        "label,stroke,X (mm),Y (mm)\na,0,1.5,2\na,0,3,4\na,1,5,6\na,0,7,8\n",
        "id,class,x,y,pen_up\n0,a,1.5,2,0\n0,a,3,4,1\n0,a,5,6,1\n1,a,7,8,1\n",
        "id,class,x,y,pen_down\n0,a,1.5,2,1\n0,a,3,4,1\n0,a,9,9,0\n0,a,5,6,1\n1,a,7,8,1\n",
    ],
)
def test_points_however_they_were_saved(tmp_path, content):
    assert rows(read(put(tmp_path / "a", content))) == SAMPLES


def test_an_id_for_each_point_is_not_a_sample(tmp_path):
    assert listed(read(put(tmp_path / "a", "id,x,y\n0,1,2\n1,3,4\n"))) == [[[[1, 2], [3, 4]]]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,a,0,7,oops", "not a number"),
        ("2,a,0,,1", "finite"),
        ("2,a,0,1,5,2", "6 fields"),
        ("2,a", "2 fields"),
        ("0,a,2,1,1", "further up"),
    ],
)
def test_a_broken_row_is_named_or_skipped(tmp_path, row, cause):
    message = refusal(put(tmp_path / "a", CLEAN + row))
    assert "line 6: " in message and cause in message
    assert rows(read(tmp_path / "a", skip_invalid=True)) == SAMPLES


def table(header, labelled=True, form="{}"):
    lines = [
        [str(i)] * labelled + list(map(form.format, im.ravel())) for i, im in enumerate(IMAGES)
    ]
    return "".join(",".join(map(str, cells)) + "\n" for cells in [header, *lines])


@pytest.mark.parametrize(
    "header",
    [
        ["label", *(f"pixel{i}" for i in range(784))],
        ["Label", *(f"{i + 1}x{j + 1}" for i in range(28) for j in range(28))],
        ["label", *range(784)],
        list(range(785)),
        [],
    ],
)
def test_mnist_as_csv(tmp_path, header):
    data = read(put(tmp_path / "a", table(header)))
    assert np.array_equal(data.samples.pixels, IMAGES) and data.labels.tolist() == ["0", "1", "2"]


def test_pixels_without_labels_transposed_or_broken(tmp_path):
    data = read(put(tmp_path / "a", table([], labelled=False, form="{}.0")))
    assert np.array_equal(data.samples.pixels, IMAGES) and not data.labels.counts()
    data = read(put(tmp_path / "emnist-letters-train.csv", table([])))
    assert np.array_equal(data.samples[1], IMAGES[1].T) and data.labels[1] == "a"
    broken = table([]) + "1," * 784 + "300\n"
    assert "line 5: pixel 784 is '300'" in refusal(put(tmp_path / "a", broken))


def test_columns_in_another_order_and_labels_as_floats(tmp_path):
    text = "pixel3,label,pixel2,pixel1,pixel0\n4,7.0,3,2,1\n4,1.2e+01,3,2,1\n"
    assert rows(read(put(tmp_path / "a", text))) == [
        ([[1, 2], [3, 4]], n, None) for n in ("7", "12")
    ]


def test_formulas_are_written_as_text(tmp_path):
    out = write(dataset("strokes", ["=1+1"]), tmp_path / "out", "csv")
    assert (out / "samples.csv").read_text().splitlines()[1] == "sample-0,'=1+1,0,0,0.5"


def test_a_table_of_something_else(tmp_path):
    assert "columns x and y" in refusal(put(tmp_path / "a.csv", "name,age\nx,3\n"))


def test_numbers_are_read_exactly_as_python_reads_them(tmp_path):
    rng = np.random.default_rng(0)
    values = rng.normal(size=3000) * 10.0 ** rng.integers(-3, 14, 3000)
    cells = [f"{value:.{rng.integers(12)}{rng.choice(list('fffe'))}}" for value in values]
    cells += [".5", "5.", "-.25", "+3", "007", "1E3", "999999999999999", "9007199254740993"]
    text = "x,y\n" + "".join(f"{cell},0\n" for cell in cells)
    assert read(put(tmp_path / "a", text)).samples.points[:, 0].tolist() == list(map(float, cells))


def test_the_first_fault_of_a_sample_is_the_one_named(tmp_path):
    assert "line 3: in column 'y'" in refusal(put(tmp_path / "a", "x,y\n1,2\n3,oops\nno,4\n"))


def test_a_row_that_stops_before_a_blank_pixel_of_the_first_is_refused(tmp_path):
    put(tmp_path / "a", "7," + "9," * 63 + ",\n" + ",".join(["9"] * 64) + "\n")
    assert "pixel 64 is ''" in refusal(tmp_path / "a")
    assert "All 2 are invalid" in refusal(tmp_path / "a", skip_invalid=True)
