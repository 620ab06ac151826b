import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.livesite import ROOT, Api, LiveSite, wait_for


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with LiveSite(tmp_path_factory.mktemp("site")) as site:
        yield site


def test_it_listens_on_loopback_only(site):
    listening = [
        found.laddr
        for child in site.processes().values()
        for found in child.net_connections()
        if found.status == psutil.CONN_LISTEN
    ]
    assert listening == [("127.0.0.1", site.port)]
    assert Api(site.url).get("health", headers={"Host": "rebound.example"}).status_code == 400


def test_pages_forbid_scripts_from_elsewhere_and_the_api_is_documented(site):
    client = Api(site.url)
    assert "default-src 'self'" in client.get(site.url).headers["Content-Security-Policy"]
    assert "/api/projects" in client.call("GET", "schema")["paths"]
    assert "/static/drf_spectacular_sidecar/" in client.get("docs").text


def test_a_second_launcher_is_refused(site):
    assert "already running" in site.command("up", check=False).stderr


def test_a_taken_port_is_named(site, tmp_path):
    refused = LiveSite(tmp_path).command("up", "--port", site.port, check=False)
    assert f"port {site.port}" in refused.stderr


def test_a_process_that_dies_is_started_again(site):
    site.processes()["trainer"].kill()
    wait_for(lambda: "The trainer stopped" in site.output)
    assert wait_for(lambda: site.processes().get("trainer")).is_running()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_no_process_outlives_the_launcher(tmp_path, name):
    with LiveSite(tmp_path) as site:
        wait_for(lambda: Api(site.url).call("GET", "health")["workers"])
        children = list(site.processes().values())
        assert len(children) == 3
        site.process.send_signal(getattr(signal, name))
        site.process.wait(30)
        _, alive = psutil.wait_procs(children, timeout=10)
        assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
        assert "Traceback" not in site.output


def test_the_web_process_loads_no_model_library():
    code = (
        "import django, sys; django.setup(); import annotator.urls;"
        "print({'torch', 'transformers'} & set(sys.modules))"
    )
    environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "annotator.settings"}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, env=environment, capture_output=True
    )
    assert done.stdout.strip() == b"set()"


def test_the_team_set_up_passes_djangos_deployment_checks(tmp_path):
    site = LiveSite(tmp_path, ZHUPI_URL="https://zhupi.example.org")
    assert "no issues" in site.command("check", "--deploy", "--fail-level", "WARNING").stdout
