import psutil
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import RequestFactory


def test_a_large_upload_of_many_files_holds_one_open_and_reads_back_whole():
    process = psutil.Process()
    count_open = getattr(process, "num_fds", None) or process.num_handles
    contents = [b"", *(f"{n} 头痛\n".encode() * n for n in range(1100)), b"x" * 200_000]
    files = [SimpleUploadedFile(f"{n}.txt", content) for n, content in enumerate(contents)]
    request = RequestFactory().post("/", {"files": files})
    before = count_open()
    received = request.FILES.getlist("files")
    assert count_open() <= before + 1
    assert [(file.size, file.read(3)) for file in received] == [(len(c), c[:3]) for c in contents]
    received[0].close()
    assert [b"".join(file.chunks()) for file in received[1:]] == contents[1:]
    request.close()
    assert count_open() <= before
