from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.coding import storing
from annotator.coding.tasks import sweep_terminologies
from annotator.corpus.models import Sentence
from annotator.curation.label_changes import delete_label
from annotator.jobs.models import Job
from annotator.storage import stored_files
from annotator.terminology.models import IndexPart, StoredConcept, Terminology
from tests.site.coding.conftest import coded
from tests.site.traces import SECRET, places_with

FIRST = "疾病编码表\n编码,名称,同义词\nR51,头痛,头疼\nR05,咳嗽,"
SECOND = "J18.9\t肺炎\nR05\t咳嗽\nI10\t高血压"


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(storing, "ROWS_AT_ONCE", 1)
    monkeypatch.setattr(storing, "PART_BYTES", 100_000)


def stored_codes():
    return sorted(StoredConcept.objects.values_list("code", flat=True))


def after_each_batch(monkeypatch, act):
    def batches(items):
        for item in items:
            yield item
            act()

    monkeypatch.setattr(storing, "rest_between", batches)


def test_an_upload_turns_codes_on_and_shows_what_was_read(manager, upload, found):
    assert upload(FIRST.encode("gbk"))["result"]["code_count"] == 2
    status = manager.get("terminology", HTTP_ACCEPT_LANGUAGE="zh-hans").json()
    assert status["first_rows"] == [
        {"code": "R51", "name": "头痛", "synonyms": ["头疼"]},
        {"code": "R05", "name": "咳嗽", "synonyms": []},
    ]
    assert status["notes"] == [
        "icd.csv 共 2 行：编码取自 A “编码”；名称取自 B “名称”；同义词取自 C “同义词”。",
        "标题、说明和重复的表头已略去：1 处，首见于 icd.csv 第 1 行。",
    ]
    assert manager.get("").json()["layers"] == ["codes"]
    assert found("ks") == ["R05"]
    assert "Uploaded the terminology icd.csv (codes: 2)" in str(manager.get("audit").json())
    assert list(stored_files()) == []


def test_replacing_changes_no_annotation_and_counts_the_codes_it_lacks(
    layered, manager, add, upload, found
):
    add(coded("头痛三天", "R51"), coded("咳嗽两天", "R05", "R52"))
    before = list(Sentence.objects.values())
    assert found("头痛")[0] == "R51"
    assert upload(SECOND)["result"]["missing_count"] == 2
    assert manager.get("terminology").json()["missing_codes"] == ["R51", "R52"]
    assert list(Sentence.objects.values()) == before
    assert (found("头痛"), found("gxy")) == ([], ["I10"])
    assert stored_codes() == ["I10", "J18.9", "R05"]
    assert layered.all_labels.filter(kind="codes").count() == 1


def test_an_upload_brings_back_codes_that_were_turned_off(layered, manager, add, upload, run_jobs):
    (sentence,) = add(coded("头痛三天", "R51"))
    delete_label(layered.all_labels.get(kind="codes"), by=None)
    upload(FIRST)
    assert layered.all_labels.get(kind="codes").is_active
    assert sentence.entities.get().codes == ["R51"]


def test_people_see_one_whole_terminology_throughout_a_replacement(upload, found, monkeypatch):
    upload(FIRST)
    seen = []
    after_each_batch(monkeypatch, lambda: seen.append((found("R"), found("I10"))))
    upload(SECOND)
    old, new = (["R51", "R05"], []), (["R05"], ["I10"])
    assert seen == [old] * seen.count(old) + [new] * seen.count(new)
    assert min(seen.count(old), seen.count(new)) > 2


def test_a_file_that_is_refused_changes_nothing_and_its_columns_can_be_chosen(upload, found):
    upload(FIRST)
    table = "旧编码,新编码,名称,甲,乙\nA1,B1,发热,发烧,高热"
    assert "any of the columns A “旧编码”, B “新编码”" in upload(table)["error"]
    assert stored_codes() == ["R05", "R51"]
    upload(table, code_column="B", name_column="", synonym_columns=["甲", "E"])
    assert found("高热") == ["B1"]


def test_a_file_past_the_limit_is_refused_before_it_is_stored(send, monkeypatch):
    monkeypatch.setattr("annotator.coding.uploads.FILE_BYTES", 10)
    assert "the limit is" in send(FIRST).json()["detail"]
    assert (list(stored_files()), Job.objects.count()) == ([], 0)


def test_a_second_upload_waits_for_the_first(send, run_jobs):
    assert [send(FIRST).status_code, send(SECOND).status_code] == [202, 409]
    run_jobs()
    assert (stored_codes(), list(stored_files())) == (["R05", "R51"], [])


def test_a_cancelled_upload_leaves_nothing_and_can_run_again(
    manager, send, upload, run_jobs, monkeypatch
):
    upload(FIRST)
    job = send(SECOND).json()["id"]
    with monkeypatch.context() as patch:
        after_each_batch(patch, lambda: manager.post(f"jobs/{job}/cancel"))
        run_jobs()
    assert manager.get("terminology").json()["job"]["state"] == "cancelled"
    assert (stored_codes(), Terminology.objects.count()) == (["R05", "R51"], 1)
    manager.post(f"jobs/{job}/retry")
    run_jobs()
    assert stored_codes() == ["I10", "J18.9", "R05"]


def test_an_old_upload_that_is_run_again_does_not_undo_a_later_one(manager, send, upload, run_jobs):
    job = send(SECOND).json()["id"]
    manager.post(f"jobs/{job}/cancel")
    upload(FIRST)
    manager.post(f"jobs/{job}/retry")
    run_jobs()
    assert "has been uploaded since" in manager.get(f"jobs/{job}").json()["error"]
    assert stored_codes() == ["R05", "R51"]


def test_the_rows_of_a_worker_that_died_are_unseen_and_swept(upload, found, run_jobs, monkeypatch):
    upload(FIRST)

    def die(*_):
        raise MemoryError

    with monkeypatch.context() as patch:
        after_each_batch(patch, die)
        patch.setattr(storing, "delete_discarded", die)
        upload(SECOND)
    dead = Terminology.objects.exclude(state="active")
    dead.update(state="pending")
    assert (found("肺炎"), "J18.9" in stored_codes()) == ([], True)
    for silence, count in ((timedelta(), 1), (storing.LONGEST_SILENCE, 0)):
        dead.update(written_at=timezone.now() - silence)
        sweep_terminologies()
        run_jobs()
        assert dead.count() == count
    assert stored_codes() == ["R05", "R51"]


def test_the_download_can_be_uploaded_again(manager, upload):
    upload(FIRST + "\n00.10,=1+1,")
    before = manager.get("terminology").json()
    download = manager.get(f"terminology/{before['terminology']['id']}/file")
    assert "icd.xlsx" in download["Content-Disposition"]
    assert upload(download.getvalue(), "icd.xlsx")["state"] == "done"
    assert manager.get("terminology").json()["first_rows"] == before["first_rows"]


def test_removing_takes_only_the_terminology_that_was_shown(manager, upload, found, run_jobs):
    first, second = (upload(each)["result"]["terminology"] for each in (FIRST, SECOND))
    assert manager.delete(f"terminology/{first}").status_code == 409
    assert manager.delete(f"terminology/{second}").status_code == 204
    assert manager.delete(f"terminology/{second}").status_code == 409
    assert (found("咳嗽"), manager.get("terminology").json()["terminology"]) == ([], None)
    run_jobs()
    assert (stored_codes(), IndexPart.objects.count()) == ([], 0)
    assert "Removed the terminology icd.csv" in str(manager.get("audit").json())


def test_a_purged_string_leaves_the_terminology_and_its_index(
    commits, manager, upload, found, run_jobs
):
    upload(f"code,name,synonyms\nR51,{SECRET}头痛,{SECRET}疼|头疼\n1{SECRET},甲,", f"{SECRET}.csv")
    upload(f"{SECRET}的文件", "refused.csv")
    assert found("oyf") == ["R51"]
    search = f"string-searches/{manager.post('string-searches', {'text': SECRET}).json()['id']}"
    run_jobs()
    assert {p["name"]: p["count"] for p in manager.get(search).json()["places"]}["terminology"] == 3
    manager.post(f"{search}/purge")
    run_jobs()
    assert places_with(SECRET) == []
    assert (found("oyf"), found("tt")) == ([], ["R51"])
    rows = manager.get("terminology").json()["first_rows"]
    assert rows == [
        {"code": "R51", "name": "×××头痛", "synonyms": ["头疼"]},
        {"code": "1×××", "name": "甲", "synonyms": []},
    ]


def test_a_deleted_project_takes_its_terminology_along(commits, project, admin, upload, run_jobs):
    upload(f"R51,{SECRET}")
    admin.post("deletion", {"name": project.name})
    run_jobs()
    assert (places_with(SECRET), Terminology.objects.count()) == ([], 0)
