import psutil

from tests.livesite import LiveSite, wait_for
from tests.samples import sample_rows
from tests.services import S3, team_services


def test_workers_that_share_no_folder_split_a_pool_between_them(tmp_path):
    with (
        team_services() as (settings, _, broker),
        S3() as store,
        LiveSite(tmp_path, **settings, **store.settings, ZHUPI_JOB_SILENCE="10") as site,
    ):
        admin = site.create_admin()
        admin.call("POST", "projects", {"name": "问答", "template": "medical-qa"})
        admin.call("PATCH", "projects/1/learning", {"model": "crf", "schedule": "manual"})
        site.add_worker("trainer", tmp_path / "elsewhere")
        wait_for(lambda: admin.call("GET", "status")["queues"][1]["workers"] == 2)
        admin.load(1, sample_rows(40) + sample_rows(12_000, first=40, labelled=False))
        assert admin.finish(1, admin.call("POST", "projects/1/training")["id"])["state"] == "done"

        def finished():
            counts = admin.call("GET", "projects/1/learning/pool")
            return counts["preannotated"] == counts["pool"] > 10_000

        wait_for(finished, pause=0.5)
        # A worker starts a process for its model only when it is given a part of the pool.
        for trainer in (site.processes()["trainer"], psutil.Process(site.others[0].pid)):
            assert any(child.cmdline()[-1].endswith("predictor") for child in trainer.children())
        assert {key.split("/")[2] for key in store.keys()} == {"exchange", "learning"}  # noqa: SIM118
        assert not list(tmp_path.glob("*/files/*"))

        broker.stop()
        site.others[0].terminate()
        task = admin.call("POST", "projects/1/queue", {})["sentences"][0]
        assert admin.call("PUT", f"projects/1/sentences/{task['id']}/annotation", {"spans": []})
        waiting = admin.upload(1, sample_rows(1, first=10**6))
        broker.start()
        assert admin.finish(1, waiting)["state"] == "done"
