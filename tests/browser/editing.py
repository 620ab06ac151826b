"""Driving the labelling page as a person does, with a real mouse and keyboard."""

import json
from uuid import uuid4

from playwright.sync_api import expect

#: The middle of a character, which is counted in code points.
MIDDLE_OF = """offset => {
    const node = document.querySelector(".annotated-text").firstChild;
    const characters = Array.from(node.data), range = new Range();
    range.setStart(node, characters.slice(0, offset).join("").length);
    range.setEnd(node, characters.slice(0, offset + 1).join("").length);
    const {x, y, width, height} = range.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""


def new_project(site, *records, template="medical-qa", **settings):
    """Make a project that deals its texts or JSONL records in order, once each."""
    body = {"name": f"问答 {uuid4().hex[:8]}", "template": template}
    project = site.admin.call("POST", "projects", body)
    settings = {"order": "file", "overlap_people": 1, **settings}
    project = site.admin.call("PATCH", f"projects/{project['id']}", settings)
    if records:
        add_records(site, project, records)
    return project


def add_records(site, project, records, split="train"):
    records = [{"text": record} if isinstance(record, str) else record for record in records]
    add_file(site, project, "records.jsonl", "\n".join(map(json.dumps, records)), split)


def add_file(site, project, name, content, split="train"):
    form = {
        "files": {"files": (name, content.encode())},
        "data": {"choices": json.dumps({"split": split})},
    }
    upload = site.admin.call("POST", f"projects/{project['id']}/imports", **form)
    job = site.admin.finish(project["id"], upload["job"]["id"])
    assert job["state"] == "done", job["error"]


def add_terminology(site, project, content):
    form = {"files": {"file": ("codes.csv", content.encode())}}
    job = site.admin.call("POST", f"projects/{project['id']}/terminology", **form)
    job = site.admin.finish(project["id"], job["id"])
    assert job["state"] == "done", job["error"]


def predicted(text, *terms):
    """A record that is imported whole, and suggests each `(term, label name, confidence)`."""
    spans = [
        {"start": (at := text.index(term)), "end": at + len(term), "label": name, "confidence": p}
        for term, name, p in terms
    ]
    return {"text": text, "spans": spans}


class Editor:
    def __init__(self, page, project):
        self.page, self.project = page, project
        self.keys = {
            label["name"]: f"Shift+{key}" if key.isupper() else key
            for label in (*project["layer_labels"], *project["labels"])
            if (key := label["key"])
        }
        self.text = page.locator(".annotated-text")
        self.spans = page.locator(".span")
        self.suggestions = page.locator(".span.suggested")

    def shows(self, text):
        self.page.wait_for_function(
            "text => document.querySelector('.annotated-text')?.textContent === text", arg=text
        )

    def press(self, *keys):
        """Press keys. A label's name stands for its key."""
        for key in keys:
            self.page.keyboard.press(self.keys.get(key, key))

    def middle_of(self, offset):
        self.text.wait_for()
        return self.page.evaluate(MIDDLE_OF, offset)

    def drag(self, start, end):
        self.page.mouse.move(*self.middle_of(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.middle_of(end - 1), steps=2)
        self.page.mouse.up()

    def label(self, start, end, name):
        self.drag(start, end)
        self.press(name)

    def click(self, name):
        self.page.get_by_role("button", name=name).click()

    def name_of(self, term):
        """The name under the first span with these words."""
        return self.page.locator(f".span[data-text='{term}'] .span-name").first

    def pick(self, term):
        self.name_of(term).click()

    def tab_to(self, term):
        for _ in range(self.spans.count()):
            self.press("Tab")
            if self.page.locator(".span.current").get_attribute("data-text") == term:
                return
        raise AssertionError(f"Tab does not reach {term}")

    def select(self, start, end):
        """Select by keyboard."""
        self.press("Home", *["ArrowRight"] * start, *["Shift+ArrowRight"] * (end - start))

    def relate(self, head, tail):
        """Relate two spans, given by their words, by keyboard."""
        self.tab_to(head)
        self.press("/")
        target = self.name_of(tail).locator("..").get_attribute("data-id")
        self.press(self.page.locator(f".target-key[data-id='{target}']").inner_text())

    def drag_relation(self, head, tail):
        self.name_of(head).drag_to(self.name_of(tail), steps=3)

    def code(self, search):
        """Give the current span the first code that a search finds, by keyboard."""
        self.press(";")
        picker = self.page.get_by_role("combobox", name="Search codes")
        expect(picker).to_be_focused()
        self.page.keyboard.type(f"{search}\n")
        expect(picker).to_be_hidden()

    def relations(self):
        """The relations in the list, each as its head's words, its tail's and its label's name."""
        rows = self.page.locator(".relation-triple").evaluate_all(
            "all => all.map(row => [...row.querySelectorAll('b, small')].map(e => e.textContent))"
        )
        return [tuple(row) for row in rows]

    def flag(self, comment):
        self.press("!")
        self.page.keyboard.type(f"{comment}\n")

    def painted(self):
        """Each span on the screen, as its text and the name under it."""
        pairs = self.spans.evaluate_all("all => all.map(s => [s.dataset.text, s.textContent])")
        return [tuple(pair) for pair in pairs]

    def read_to_the_end(self):
        """Press Enter for as long as it only shows more of a long record."""
        while self.page.get_by_text("Enter shows the unread part").is_visible():
            self.press("Enter")

    def wait_until_saved(self):
        expect(self.page.get_by_text("All saved")).to_be_visible()


def saved(person, project):
    """What the server has of a person's work: `{text: [(start, end, label name), …]}`."""
    names = {label["id"]: label["name"] for label in project["labels"]}
    return {
        row["text"]: [(span["start"], span["end"], names[span["label"]]) for span in row["spans"]]
        for row in person.call("GET", f"projects/{project['id']}/my-work")
    }


def saved_facts(person, project):
    """Every layer of a person's work: `{text: {fact, …}}`, with spans given by their words.

    The facts are `(term, its label or value or code)`, `(head, relation, tail)` and `(category,)`.
    """
    labels = (*project["labels"], *project["layer_labels"])
    names = {label["id"]: label["name"] for label in labels}
    work = {}
    for row in person.call("GET", f"projects/{project['id']}/my-work"):
        terms = [row["text"][span["start"] : span["end"]] for span in row["spans"]]
        facts = work[row["text"]] = {(names[pk],) for pk in row.get("categories", ())}
        for term, span in zip(terms, row["spans"], strict=True):
            ids = (span["label"], *span.get("attributes", ()))
            facts |= {(term, mark) for mark in (*map(names.get, ids), *span.get("codes", ()))}
        for link in row.get("relations", ()):
            facts.add((terms[link["head"]], names[link["label"]], terms[link["tail"]]))
    return work


def requeue_all(site, project, label):
    """Add a label of any kind, deal the accepted sentences to the admin, and return the project."""
    api = f"projects/{project['id']}"
    site.admin.call("POST", f"{api}/labels", label)
    job = site.admin.call("POST", f"{api}/requeue", {"user": site.admin.user["id"]})
    assert site.admin.finish(project["id"], job["id"])["state"] == "done"
    return site.admin.call("GET", api)


def label_id(project, name):
    return next(label["id"] for label in project["labels"] if label["name"] == name)


def label_next(person, project, *spans):
    """Save a person's next sentence through the API, and return its id."""
    api = f"projects/{project['id']}"
    [task] = person.call("POST", f"{api}/queue", {"count": 1})["sentences"]
    body = [{"start": a, "end": b, "label": label_id(project, name)} for a, b, name in spans]
    person.call("PUT", f"{api}/sentences/{task['id']}/annotation", {"spans": body})
    return task["id"]


def open_editor(open_page, site, project, person=None):
    page = open_page(site, f"/projects/{project['id']}/label", person or site.admin)
    return Editor(page, project)
