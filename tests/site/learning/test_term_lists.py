from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.projects.label_set import LabelSet


def test_a_list_is_shown_as_it_was_read(project, manager, annotator):
    file = SimpleUploadedFile("术语.txt", "清单\n\n糖尿病，疾病\nIL 6\n胃病 disease\n".encode())
    path = (
        f"term-lists/{manager.post('term-lists', {'file': file}, format='multipart').json()['id']}"
    )
    disease = LabelSet(project).ids["disease"]
    assert manager.get(f"{path}?limit=2").json() == {
        "count": 3,
        "terms": [{"term": "糖尿病", "label": disease}, {"term": "IL 6", "label": None}],
    }
    found = manager.get(f"{path}?text=病&offset=1").json()
    assert found == {"count": 2, "terms": [{"term": "胃病", "label": disease}]}
    assert annotator.get(path).status_code == 403
