"""The calls for Windows and macOS, against stand-ins for those systems."""

import fcntl
import os
import sys

import pytest

from paraph import ParaphError
from paraph.private_files import private_file


@pytest.fixture
def icacls(tmp_path, monkeypatch):
    """Install a command of that name, which notes its arguments and the size of the file."""

    def install(status):
        script = tmp_path / "icacls"
        script.write_text(f'#!/bin/sh\necho "$(wc -c < "$1") $2 $3 $4" > "{tmp_path}/asked"\nexit {status}\n')
        script.chmod(0o700)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        monkeypatch.setenv("LOGNAME", "ann")
        monkeypatch.setattr(sys, "platform", "win32")

    return install


def test_on_windows_others_are_shut_out_before_anything_is_written(icacls, tmp_path):
    icacls(0)
    with private_file(tmp_path / "out") as file:
        file.write(b"secret")
    assert (tmp_path / "asked").read_text().split() == ["0", "/inheritance:r", "/grant:r", "ann:F"]


def test_on_windows_nothing_is_written_that_others_could_read(icacls, tmp_path):
    icacls(5)
    with pytest.raises(ParaphError, match="NTFS"), private_file(tmp_path / "out"):
        pass
    assert not list(tmp_path.glob("out*"))


def test_on_macos_the_drive_is_flushed_before_the_file_takes_its_name(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command: calls.append((command, (tmp_path / "out").exists())))
    with private_file(tmp_path / "out") as file:
        file.write(b"kept")
    assert calls == [(51, False)]
