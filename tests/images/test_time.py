"""No file holds a call, or Ctrl-C, for long."""

import os
import signal
import struct
import subprocess
import sys

import psutil
import pytest
from images.files import deflated, pdf, read, refusal, saved

from paraph import UnusableImage
from paraph.images import document, isolation, open_document

VEILS = deflated("/Subtype/Form/BBox[0 0 595 842]", "/G gs\n" + "0 0 595 842 re f\n" * 50_000)
SLOW = pdf(
    "/F Do",
    size=(595, 842),
    page="/Resources<</XObject<</F 5 0 R>>/ExtGState<</G<</BM/Multiply/ca 0.02>>>>>>",
    objects=[VEILS],
)
QUICK = pdf("2 w 20 36 m 120 36 l S")


def decoders():
    return [child for child in psutil.Process().children() if "images.decoder" in " ".join(child.cmdline())]


def test_a_page_that_takes_minutes_to_draw_is_refused_and_the_next_file_is_read():
    assert refusal(SLOW).code == "too_slow"
    assert read(QUICK).grey.min() == 0


def test_a_decoder_that_stalls_is_ended(monkeypatch):
    with open_document(QUICK) as opened:
        monkeypatch.setattr(isolation, "DOCUMENT_SECONDS", 0.2)
        for each in (stalled := decoders()):
            each.suspend()
        with pytest.raises(UnusableImage, match="too long"):
            opened.page(1)
    for each in stalled:
        if each.is_running():
            each.resume()


def test_a_decoders_crash_costs_one_file():
    with open_document(QUICK) as opened:
        for each in decoders():
            each.kill()
        with pytest.raises(UnusableImage, match="damaged"):
            opened.page(1)
    assert read(QUICK).grey.min() == 0


def test_a_document_has_a_deadline_for_all_its_pages(ink, monkeypatch):
    with open_document(saved(ink, "TIFF", save_all=True, append_images=[ink.copy()])) as opened:
        opened.page(1)
        monkeypatch.setattr(document, "DOCUMENT_SECONDS", -1)
        with pytest.raises(UnusableImage, match="too long"):
            opened.page(2)


def test_a_jpeg_of_endless_scans_is_refused(ink):
    data = saved(ink, "JPEG", progressive=True)
    assert refusal(data[:-2] + data[data.rindex(b"\xff\xda") : -2] * 200 + data[-2:]).code == "too_slow"


def test_tiff_directories_that_overlap_are_refused():
    entries = 5000
    data = bytearray(b"II*\0\x08\0\0\0" + bytes(12 * entries + 9000))
    for start in range(8, 4000, 12):
        struct.pack_into("<H", data, start, entries)
        struct.pack_into("<I", data, start + 2 + 12 * entries, start + 12)
    assert refusal(bytes(data)).code == "unreadable"


def test_ctrl_c_ends_the_call_and_its_decoder(tmp_path):
    (tmp_path / "slow.pdf").write_bytes(SLOW)
    script = """
import signal
from paraph.images import open_document
signal.signal(signal.SIGINT, signal.default_int_handler)  # a run in the background inherits none
with open_document("slow.pdf") as document:
    print(flush=True)
    document.page(1)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as caller:
        caller.stdout.readline()
        (decoder,) = psutil.Process(caller.pid).children()
        while decoder.status() != psutil.STATUS_RUNNING:
            pass
        caller.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in caller.communicate()[1]
    assert not decoder.is_running()


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_forked_process_has_decoders_of_its_own():
    read(QUICK)
    if not (child := os.fork()):
        os._exit(read(QUICK).grey.min() + (len(decoders()) != 1))
    assert os.waitpid(child, 0)[1] == 0
    assert read(QUICK).grey.min() == 0
