import zipfile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotator.installation.backup import write_backup


def test_a_backup_starts_again_if_a_file_goes_while_it_runs(project, tmp_path, monkeypatch):
    for name in ("a.zip", "b.zip"):
        default_storage.save(f"projects/1/exchange/{name}", ContentFile(b"release"))
    really_open = default_storage.open

    def open_while_someone_deletes(name):
        default_storage.delete("projects/1/exchange/b.zip")
        opened.append(name[-5:])
        return really_open(name)

    opened = []
    monkeypatch.setattr(default_storage, "open", open_while_someone_deletes)
    write_backup(tmp_path / "backup.zip")
    assert opened == ["a.zip", "b.zip", "a.zip"]
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        assert backup.read("files/projects/1/exchange/a.zip") == b"release"
        assert project.name.encode() in backup.read("tables/projects_project.jsonl")
