import gzip

import psycopg
from psycopg import sql

from tests.livesite import LiveSite, wait_for
from tests.samples import sample_rows
from tests.services import S3, team_services
from tests.site.traces import holds

NAMES = "欧阳锋", "洪七公"


def places_with(name, database, store):
    with psycopg.connect(database.url) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        query = sql.SQL("SELECT 1 FROM {} t WHERE strpos(t::text, %s) > 0")
        found = {
            table
            for (table,) in tables.fetchall()
            if connection.execute(query.format(sql.Identifier(table)), [name]).fetchone()
        }
    return found | {
        key.split("/")[-2]
        for key in store.keys()  # noqa: SIM118
        if holds(store.client.get_object(Bucket="zhupi", Key=key)["Body"].read(), name)
    }


def test_purges_and_archives_on_postgresql_with_s3(tmp_path):
    with (
        team_services() as (settings, database, _),
        S3() as store,
        LiveSite(tmp_path, **settings, **store.settings) as site,
    ):
        admin = site.create_admin()

        def do(path, body=None, project=1):
            job = admin.finish(
                project, admin.call("POST", f"projects/{project}/{path}", body)["id"]
            )
            assert job["state"] == "done", job["error"]
            return job["id"]

        admin.call("POST", "projects", {"name": "问答", "template": "medical-qa"})
        admin.call("PATCH", "projects/1/learning", {"model": "lexicon", "schedule": "manual"})
        admin.load(1, sample_rows(5), "clean.jsonl")
        (clean,) = store.keys()
        spans = [{"start": 0, "end": 3, "label": "disease"}]
        admin.load(1, [{"text": f"{name}来了", "spans": spans} for name in NAMES], split="train")
        table = f"问题,姓名\n腰疼怎么办？,{NAMES[0]}\n".encode("gb18030")
        admin.load(1, table, f"{NAMES[0]}.csv")
        admin.call("PATCH", "projects/1", {"guidelines": f"{NAMES[0]}不是疾病"})
        do("training")
        do("releases", {"name": "v1"})
        for name in NAMES:
            stored = {"corpus_sentence", "uploads", "releases", "learning"}
            assert places_with(name, database, store) >= stored

        search = do("string-searches", {"text": NAMES[0]})
        do(f"string-searches/{search}/purge")
        assert places_with(NAMES[0], database, store) == set()

        admin.load(1, f"{NAMES[1]}来了".encode(), "again.txt")
        (found,) = admin.call("GET", "projects/1/sentences", params={"text": NAMES[1]})["sentences"]
        document = admin.call("GET", f"projects/1/sentences/{found['id']}")["document"]["id"]
        do(f"documents/{document}/purge")
        assert places_with(NAMES[1], database, store) == set()
        assert [key for key in store.keys() if "/learning/" not in key] == [clean]  # noqa: SIM118

        archive = admin.get("projects/1/archive", params={"metadata": True}).content
        assert '"姓名":"×××"' in gzip.decompress(archive).decode()
        form = {"files": {"file": ("a.zhupi", archive)}, "data": {"name": "副本"}}
        assert finish(admin, admin.call("POST", "archives", **form)) == {
            "project": 2,
            "sentences": 6,
        }
        exports = [admin.get(f"projects/{pk}/export", params={"format": "bio"}) for pk in (1, 2)]
        assert "B-" in exports[0].text
        assert exports[0].text == exports[1].text
        assert not [key for key in store.keys() if key.startswith("projects/2/")]  # noqa: SIM118

        admin.load(2, sample_rows(1, first=99))
        finish(admin, admin.call("POST", "projects/1/deletion", {"name": "问答"}))
        assert {key.split("/")[1] for key in store.keys()} == {"2"}  # noqa: SIM118


def finish(admin, job):
    """Wait for a job that belongs to no project, and return its result."""
    address = f"project-jobs/{job['id']}"
    wait_for(lambda: admin.call("GET", address)["finished_at"])
    job = admin.call("GET", address)
    assert job["state"] == "done", job["error"]
    return job["result"]
