import io
import zipfile

import pytest

from nermodels.formats import limits
from nermodels.messages import UserError

SAMPLES = [
    "我頭痛三天了，還有一點發燒。\n請問應該怎麼辦？\n",
    "我 O\n頭 B-症狀\n痛 I-症狀\n了 O\n\n請 O\n問 O\n怎 O\n麼 O\n辦 O\n",
    "我[@頭痛#症狀*]三天了，還有一點發燒。\n請問應該怎麼辦？\n",
    '{"text": "我頭痛三天了，還有一點發燒。", "label": [[1, 3, "症狀"]]}\n',
    "問題,回答\n我頭痛三天了,請多休息\n",
]


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk", "big5"]
)
@pytest.mark.parametrize("sample", SAMPLES, ids=["text", "tags", "yedda", "json", "table"])
def test_encodings_and_line_ends_give_the_same_records(read, sample, encoding, newline):
    assert read(sample.replace("\n", newline).encode(encoding)).records == read(sample).records


def test_gbk_after_a_long_stretch_of_ascii(read):
    assert (
        read(("fine\n" * 80_000 + "头痛三天，怎么办？\n").encode("gbk")).texts[-1]
        == "头痛三天，怎么办？"
    )


@pytest.mark.parametrize(
    "text", ["Take 5 µg now.", "Ménière", "Sjögren’s at 38°C", "Müller 5 µg", "Größe"]
)
def test_western_text_is_not_taken_for_chinese(read, refusal, text):
    content = f"Notes\n{text}\n".encode("cp1252")
    assert "line 2: " in refusal(content)
    assert "--encoding cp1252" in refusal(content)
    assert read(content, encoding="cp1252").texts[1] == text


def test_western_text_in_utf_8_is_read(read):
    assert read("Sjögren\n").texts == ["Sjögren"]


@pytest.mark.parametrize(
    "content",
    [
        "患者は三日前から頭痛と発熱があります。".encode("shift_jis"),
        "患者は三日前から頭痛と発熱があります。".encode("euc_jp"),
        "환자는 삼일 전부터 두통과 발열이 있습니다.".encode("euc_kr"),
    ],
)
def test_japanese_and_korean_are_not_taken_for_chinese(refusal, content):
    assert "Save it as UTF-8" in refusal(content)


def test_half_an_emoji_is_located(refusal):
    content = "头 B-s\n痛 I-s\n\n\ud83d O\n\ude2d O\n".encode(errors="surrogatepass")
    assert "line 4: This is not UTF-8" in refusal(content)


def test_a_file_of_faulty_records_is_not_also_called_empty(read):
    assert read('{"text": 3}', skip_faulty=True).notes == {"FAULTY": (1, [1])}


def test_a_damaged_byte_is_located(refusal):
    assert "line 30001: This is not valid UTF-8" in refusal(
        "头痛三天\n".encode() * 30_000 + b"\xff\n"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n\n", "is empty"),
        (b"[]", "is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary file"),
        (bytes(1000), "binary"),
        (b"PK\x03\x04 cut short", "damaged"),
        (zipped({"a.txt": "好"}).replace(b"a.txt", b"", 1), "damaged"),
        (zipped({"inner.zip": zipped({"a.txt": "好"})}), "zip inside a zip"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word document"),
    ],
    ids=range(9),
)
def test_what_is_no_corpus_is_refused(refusal, content, cause):
    assert cause in refusal(content)


def test_a_zip_is_read_in_name_order_without_its_litter(read):
    files = {"b.txt": "乙", "a/a.txt": "甲", "__MACOSX/._b.txt": b"\0\5", "README.md": "About"}
    result = read(zipped(files))
    assert (result.texts, list(result.notes)) == (["甲", "乙"], ["OTHER_FILE"])


def test_names_in_a_zip_made_on_chinese_windows(refusal):
    content = zipped({"12345678.ann": "T1\tS 0 1\t痛"}).replace(
        b"12345678", "标注文件".encode("gbk")
    )
    assert "标注文件.txt" in refusal(content)


def test_a_zip_that_unpacks_past_the_limit_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MEGABYTE)
    assert "holds 3 MB, and the limit is 1 MB" in refusal(zipped({"a.txt": b"a" * (3 << 20)}))


def test_a_missing_file_is_named(read_path):
    with pytest.raises(UserError, match=r"absent\.txt: There is no such file"):
        read_path("absent.txt")


@pytest.mark.parametrize(
    ("path", "records", "spans"),
    [
        ("corpora/cmedqaner/train.txt", 1673, 12490),
        ("corpora/tcm-records/train.txt", 5259, 12634),
        ("corpora/ncbi-disease/train.tsv", 5432, 5145),
        ("corpora/yedda-five-annotators", 500, 324 + 347 + 326 + 479 + 469 + 2),
        ("corpora/unlabelled/internal-medicine-qa.csv", 15288, 0),
        ("formats/brat", 3, 103),
        ("formats/ccks", 5, 62),
        ("formats/cmeee", 60, 273),
        ("formats/doccano/labeling.jsonl", 3, 16),
        ("formats/label-studio", 2, 8),
        ("formats/prodigy", 20, 6),
        ("formats/yedda/characters.anns", 100, 324),
    ],
)
def test_public_files(shared, read_path, path, records, spans):
    found = read_path(shared / path).records
    assert (len(found), sum(len(record.spans or ()) for record in found)) == (records, spans)
