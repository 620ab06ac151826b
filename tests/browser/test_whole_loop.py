"""From the first start to an exported corpus, through the pages alone, with real workers."""

import json
import re

from playwright.sync_api import expect

from tests.browser.editing import Editor
from tests.browser.test_accounts import click
from tests.browser.test_exchange import downloaded, give
from tests.livesite import PASSWORD, LiveSite, wait_for
from tests.samples import sample_rows

TRAINING_MS = 240_000


def sign_up(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Password").press("Enter")


def import_file(page, name, content):
    click(page, "Import", "link")
    give(page, {name: content.encode()})
    click(page, "Import")
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()


def test_import_label_train_correct_and_export(tmp_path, open_page):
    pool = {row["text"]: row["spans"] for row in sample_rows(40, first=100)}
    with LiveSite(tmp_path) as site:
        admin = open_page(site, site.admin_link)
        sign_up(admin, "主任")
        click(admin, "New project", "link")
        admin.get_by_label("Project name").fill("问答")
        click(admin, "Create project")
        click(admin, "Settings", "link")
        click(admin, "Members", "tab")
        click(admin, "Create link")
        invitation = admin.get_by_label("Invitation link").input_value()
        import_file(admin, "labelled.jsonl", "\n".join(map(json.dumps, sample_rows(80))))
        import_file(admin, "pool.txt", "\n".join(pool))

        page = open_page(site, invitation)
        sign_up(page, "标注员")
        editor = Editor(page, admin.request.get("/api/projects/1").json())
        loads = []
        editor.text.wait_for()
        page.on("load", loads.append)

        def label_and_save():
            text = editor.text.text_content()
            for span in pool[text]:
                editor.label(span["start"], span["end"], span["label"])
            editor.press("Enter")
            expect(editor.text).not_to_have_text(text)

        for _ in range(3):
            label_and_save()
        editor.wait_until_saved()

        # Nobody presses "Train now": beat sees that enough is new.
        click(admin, "Models", "link")
        click(admin, "Model and schedule", "tab")
        admin.get_by_label("New sentences needed").fill("50")
        click(admin, "Save")
        expect(admin.get_by_text("Saved", exact=True)).to_be_visible()
        click(admin, "Versions", "tab")
        served = admin.get_by_role("row").filter(has_text="bilstm-att-crf")
        expect(served).to_be_visible(timeout=TRAINING_MS)

        from_the_model = page.get_by_text(re.compile(r"bilstm-att-crf v\d")).first
        wait_for(lambda: from_the_model.is_visible() or label_and_save(), pause=0.5)
        text = editor.text.text_content()
        symptom, drug = pool[text]
        assert text[symptom["start"] : symptom["end"]] in dict(editor.painted())
        editor.label(symptom["start"], symptom["end"], "disease")
        editor.press("Enter")
        expect(editor.text).not_to_have_text(text)
        editor.wait_until_saved()
        assert loads == []

        click(admin, "Export", "link")
        blocks = downloaded(admin, "Download").read_text(encoding="utf-8").strip().split("\n\n")
        rows = [
            list(zip(*(line.split("\t") for line in b.split("\n")), strict=True)) for b in blocks
        ]
        tags = {"".join(characters): tags for characters, tags in rows}[text]
        assert tags[symptom["start"] : symptom["end"]] == ("B-disease", "I-disease")
        assert tags[drug["start"]] == "B-treatment"
