"""Rollback, crash recovery, concurrent runs and symbolic links."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

import stepkey
from stepkey.errors import InputError
from stepkey.storage.file_system import write_new_file
from stepkey.storage.locking import lock_directory
from stepkey.storage.output_directory import OutputDirectory

OUTPUT_DIRECTORY = Path("out")
OLD_FILES = {"key": b"old key", "pages/a": b"old a", "pages/b": b"old b", "pages/c": b"old c"}
NEW_FILES = {"key": b"new key", "extra/d": b"new d", "pages/a": b"new a"}
KILLED_WRITE_SCRIPT = f"""
import os, sys
from pathlib import Path
from stepkey.storage.output_directory import OutputDirectory
remaining = int(sys.argv[1])
def kill_at_event(event, arguments):
    global remaining
    if event in ("os.rename", "os.remove", "os.link", "os.rmdir"):
        remaining -= 1
        if remaining < 0:
            os._exit(9)
sys.addaudithook(kill_at_event)
OutputDirectory.open(Path("out")).write({NEW_FILES}.items(), "X", force=True, sweep="pages/")
"""
requires_symlinks = pytest.mark.skipif(os.name == "nt", reason="symbolic links need privileges")


def write_files(files, **options):
    return OutputDirectory.open(OUTPUT_DIRECTORY).write(
        files.items(), "X", **{"sweep": "pages/"} | options
    )


def read_tree(root=OUTPUT_DIRECTORY):
    """Return the content of each file under `root`, and None for each directory."""
    return {
        path.relative_to(root).as_posix(): None if path.is_dir() else path.read_bytes()
        for path in root.rglob("*")
    }


def deny_access(monkeypatch, is_denied):
    """Make `os.replace` and `os.unlink` fail if `is_denied` accepts any of their paths."""

    def wrap_function(function):
        def call_unless_denied(*paths, **options):
            if any(is_denied(Path(path)) for path in paths):
                raise PermissionError(errno.EACCES, "Permission denied")
            return function(*paths, **options)

        return call_unless_denied

    monkeypatch.setattr(os, "replace", wrap_function(os.replace))
    monkeypatch.setattr(os, "unlink", wrap_function(os.unlink))


def run_killed_write(event_count):
    """Return the exit code of a write that is killed after `event_count` file system events."""
    return subprocess.run(
        [sys.executable, "-B", "-c", KILLED_WRITE_SCRIPT, str(event_count)]
    ).returncode


@pytest.mark.parametrize("has_hard_links", [True, False])
@pytest.mark.parametrize("locked_name", [*OLD_FILES, "extra/d", ".stepkey.json"])
def test_locked_file_rolls_back_every_change(monkeypatch, locked_name, has_hard_links):
    write_files(OLD_FILES)
    before = read_tree()
    with monkeypatch.context() as patch:
        deny_access(patch, lambda path: path == OUTPUT_DIRECTORY / locked_name)
        if not has_hard_links:
            patch.setattr(os, "link", Mock(side_effect=OSError(errno.EPERM, "No hard links")))
        with pytest.raises(InputError, match="open in another program") as raised:
            write_files(NEW_FILES)
    assert raised.value.locations == [str(OUTPUT_DIRECTORY / locked_name)]
    assert read_tree() == before


def test_failure_at_commit_point_rolls_back_every_change(monkeypatch):
    write_files(OLD_FILES)
    before = read_tree()
    deny_access(monkeypatch, lambda path: path.name == "final-manifest" and len(path.parts) > 1)
    with pytest.raises(InputError, match=r"\.stepkey\.json"):
        write_files(NEW_FILES)
    assert read_tree() == before


def test_failed_first_write_leaves_no_directory(monkeypatch):
    deny_access(monkeypatch, lambda path: path == OUTPUT_DIRECTORY / "pages/a")
    with pytest.raises(InputError):
        write_files(NEW_FILES)
    assert not OUTPUT_DIRECTORY.exists()


def test_failed_rollback_retains_backup_through_later_runs(monkeypatch):
    write_files(OLD_FILES)
    (OUTPUT_DIRECTORY / "key").write_bytes(b"edited")
    with monkeypatch.context() as patch:
        deny_access(
            patch, lambda path: path == OUTPUT_DIRECTORY / "pages/a" or "backup" in path.parts
        )
        with pytest.raises(InputError, match="could not be restored: key"):
            write_files(NEW_FILES, force=True)
    write_files(NEW_FILES)
    assert [path.read_bytes() for path in OUTPUT_DIRECTORY.glob("recovered-*/key")] == [b"edited"]
    assert not list(OUTPUT_DIRECTORY.glob(".stepkey-partial-*"))


def test_rerun_completes_write_killed_at_any_point():
    write_files(OLD_FILES)
    shutil.copytree(OUTPUT_DIRECTORY, "initial")
    write_files(NEW_FILES)
    expected = read_tree()
    for event_count in range(100):
        shutil.rmtree(OUTPUT_DIRECTORY)
        shutil.copytree("initial", OUTPUT_DIRECTORY)
        exit_code = run_killed_write(event_count)
        assert (OUTPUT_DIRECTORY / "key").read_bytes() in (OLD_FILES["key"], NEW_FILES["key"])
        write_files(NEW_FILES)
        assert read_tree() == expected
        if exit_code == 0:
            break
    assert exit_code == 0
    assert event_count > len(NEW_FILES)


def test_unrelated_write_after_kill_retains_only_copies():
    write_files(OLD_FILES)
    (OUTPUT_DIRECTORY / "key").write_bytes(b"edited")
    assert run_killed_write(9) == 9
    assert not (OUTPUT_DIRECTORY / "pages/b").exists()
    write_files({"other": b"other"}, sweep="")
    assert (OUTPUT_DIRECTORY / "pages/b").read_bytes() == b"old b"
    assert {b"edited", b"old a", b"old c"} <= set(read_tree().values())
    assert not list(OUTPUT_DIRECTORY.glob(".stepkey-partial-*"))


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("directory_exists", [False, True])
def test_write_is_rejected_if_another_run_committed_since_open(directory_exists, force):
    if directory_exists:
        write_files(OLD_FILES)
    directory = OutputDirectory.open(OUTPUT_DIRECTORY)
    write_files(NEW_FILES)
    before = read_tree()
    with pytest.raises(InputError, match="Another stepkey run"):
        directory.write([("key", b"late key")], "X", force)
    assert read_tree() == before


def test_write_is_rejected_while_lock_is_held():
    write_files(OLD_FILES)
    before = read_tree()
    with lock_directory(OUTPUT_DIRECTORY), pytest.raises(InputError, match="Another stepkey run"):
        write_files(NEW_FILES)
    assert read_tree() == before


def test_write_succeeds_on_file_system_without_locks(monkeypatch):
    def raise_unsupported(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", raise_unsupported)
    write_files(NEW_FILES)
    assert (OUTPUT_DIRECTORY / "key").read_bytes() == NEW_FILES["key"]


def test_concurrent_runs_preserve_all_added_papers():
    for name, row in {"class": "1,Ann", "first": "2,Bob", "second": "3,Cyd"}.items():
        Path(f"{name}.csv").write_text(f"student id,name\n{row}\n")
    stepkey.make("means", roster="class.csv", format="md", out=OUTPUT_DIRECTORY)

    def run_other_make(items, stage):
        if stage == "printing":
            stepkey.make(OUTPUT_DIRECTORY / "record.json", roster="first.csv", format="md")
        return iter(items)

    with pytest.raises(InputError, match="Another stepkey run"):
        stepkey.make(
            OUTPUT_DIRECTORY / "record.json", roster="second.csv", format="md", track=run_other_make
        )
    record = stepkey.make(OUTPUT_DIRECTORY / "record.json", roster="second.csv", format="md").record
    assert [paper.name for paper in record.papers] == ["Ann", "Bob", "Cyd"]


@requires_symlinks
@pytest.mark.parametrize("link_target", ["file", "missing", "."])
@pytest.mark.parametrize(
    "name", [".stepkey.json", "..stepkey.json.partial", ".stepkey.lock", ".stepkey-partial-1"]
)
def test_link_with_internal_name_is_not_followed(name, link_target):
    OUTPUT_DIRECTORY.mkdir()
    Path("outside").mkdir()
    Path("outside/file").write_bytes(b"private")
    (OUTPUT_DIRECTORY / name).symlink_to(Path("outside", link_target).resolve())
    write_files(NEW_FILES)
    assert read_tree(Path("outside")) == {"file": b"private"}
    assert OutputDirectory.open(OUTPUT_DIRECTORY).get_file_code("key") == "X"


@requires_symlinks
@pytest.mark.parametrize("destination", ["outside", "out/inside"])
def test_linked_subdirectory_is_neither_written_nor_cleaned(destination):
    write_files(OLD_FILES)
    (OUTPUT_DIRECTORY / "pages").rename(destination)
    (OUTPUT_DIRECTORY / "pages").symlink_to(Path(destination).resolve())
    before = read_tree(Path(destination))
    with pytest.raises(InputError, match="is a link"):
        write_files(NEW_FILES, force=True)
    write_files({"key": b"new key"}, force=True)
    assert read_tree(Path(destination)) == before


@requires_symlinks
def test_force_replaces_linked_file_and_not_its_target():
    OUTPUT_DIRECTORY.mkdir()
    Path("private").write_bytes(b"private")
    (OUTPUT_DIRECTORY / "key").symlink_to(Path("private").resolve())
    write_files(NEW_FILES, force=True)
    assert Path("private").read_bytes() == b"private"
    assert not (OUTPUT_DIRECTORY / "key").is_symlink()


@requires_symlinks
def test_write_new_file_does_not_follow_links():
    Path("private").write_bytes(b"private")
    Path(".exam.toml.partial").symlink_to("private")
    Path("dangling.toml").symlink_to("missing")
    assert write_new_file(Path("exam.toml"), b"exam")
    assert not write_new_file(Path("dangling.toml"), b"exam")
    assert Path("private").read_bytes() == b"private"
    assert not Path("missing").exists()
