"""A failed write leaves the old file whole."""

import pytest

import minreduct as mr
from minreduct.support.saving import replacing


@pytest.mark.parametrize("failure", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path, failure):
    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises((mr.MinreductError, KeyboardInterrupt)), replacing(path) as draft:
        draft.write_text("half")
        raise failure
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_link_and_the_files_mode_survive(tmp_path):
    (path := tmp_path / "sets.hgr").write_text("old")
    path.chmod(0o600)
    (link := tmp_path / "link.hgr").symlink_to(path)
    mr.Collection([{1}]).write(link)
    assert link.is_symlink() and path.read_text() == "p hs 1 1\n1\n"
    assert path.stat().st_mode & 0o777 == 0o600
