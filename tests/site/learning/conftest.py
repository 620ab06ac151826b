import pytest

from annotator.learning import model_cache, tasks
from annotator.learning.models import Plan


@pytest.fixture(scope="session", autouse=True)
def _no_process_left():
    yield
    model_cache._cache.clear()


@pytest.fixture(autouse=True)
def _quick_main_model(project):
    """The CRF stands in for the neural model, which the browser test trains."""
    Plan.objects.create(project=project, model="crf")


@pytest.fixture
def labelled():
    """Sentences in which 吃 is followed by a treatment and 有 by a symptom."""
    symptoms = ["头痛", "咳嗽", "发烧", "恶心", "腹泻", "乏力"]
    drugs = ["布洛芬", "青霉素", "止咳水", "胰岛素", "奥美拉唑"]

    def make(count, start=0):
        rows = []
        for n in range(start, start + count):
            symptom, drug = symptoms[n % 6], drugs[n % 5]
            spans = [(2, 4, "symptom"), (8, 8 + len(drug), "treatment")]
            rows.append((f"我有{symptom}，可以吃{drug}吗{n}", spans))
        return rows

    return make


@pytest.fixture
def beat(project, run_jobs):
    """Let the scheduler and the workers catch up."""

    def run():
        for _ in range(3):
            tasks.check_changed_projects()
            run_jobs()

    return run


@pytest.fixture
def train(manager, run_jobs):
    def run():
        job = manager.post("training").json()
        run_jobs()
        return manager.get(f"jobs/{job['id']}").json()

    return run
