import json
import zipfile

import pytest

from nermodels.cli import main


@pytest.fixture
def convert(tmp_path, capsys):
    def convert(content, *options):
        (tmp_path / "in").write_text(content, encoding="utf-8")
        status = main(["convert", str(tmp_path / "in"), *map(str, options)])
        return status, *capsys.readouterr()

    return convert


def test_results_go_to_standard_output_and_repairs_to_standard_error(convert):
    status, out, err = convert("[@左[@肺#B*]#D*]\n", "--to", "bmes", "--layers", "none")
    assert (status, out) == (0, "左\tB-D\n肺\tE-D\n\n")
    assert "Nested or overlapping" in err
    assert "line 1" in err


@pytest.mark.parametrize(
    ("content", "cause"), [('{"text": "好", "spans": []}\n{', "line 2"), ("头痛\n", "not labelled")]
)
def test_a_failure_leaves_the_old_output(convert, tmp_path, content, cause):
    (target := tmp_path / "out").write_text("old")
    status, _, err = convert(content, "--to", "bio", "-o", target)
    assert (status, target.read_text()) == (1, "old")
    assert cause in err
    assert {path.name for path in tmp_path.iterdir()} == {"in", "out"}


def test_cleaning_crawled_threads(convert):
    content = "ask,answer\n" + "<p>头痛。电话13800138000</p>,休息\n" * 2
    options = ["--strip-html", "--mask", "--drop-duplicates", "--sentences"]
    _, out, _ = convert(content, "--to", "jsonl", *options)
    assert [json.loads(line)["text"] for line in out.splitlines()] == [
        "头痛。",
        "电话" + "*" * 11,
        "休息",
    ]


def test_a_split_is_a_zip_of_its_parts(convert, tmp_path):
    content = "".join(f"[@痛#S*]{n}\n" for n in range(20))
    convert(content, "--to", "yedda", "--split", "7:2:1", "-o", tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        sizes = {name: archive.read(name).count(b"\n") for name in archive.namelist()}
    assert sizes == {"train.ann": 14, "test.ann": 4, "dev.ann": 2}


def test_nested_spans_stay_unless_the_format_or_the_user_leaves_them_out(convert):
    nested = "[@左[@肺#B*]#D*]\n"
    assert convert(nested, "--to", "yedda") == (0, nested, "")
    _, out, err = convert(nested, "--to", "bio", "--labels", "B")
    assert out == "左\tO\n肺\tB-B\n\n"
    assert "not chosen" in err
    assert convert(nested, "--to", "yedda", "--layers", "codes,relations")[1] == "[@左肺#D*]\n"


def test_a_misspelt_layer_is_refused(convert, capsys):
    with pytest.raises(SystemExit):
        convert("痛\n", "--to", "jsonl", "--layers", "nested")
    assert "nested is no layer" in capsys.readouterr().err
