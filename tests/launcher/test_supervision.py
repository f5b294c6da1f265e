import pytest

from feedsite.launcher import supervision
from feedsite.launcher.children import Child
from feedsite.launcher.reporting import LaunchError


def test_a_child_that_keeps_dying_is_given_up_on(monkeypatch, capfd):
    monkeypatch.setattr(supervision, "CHECK_SECONDS", 0.01)
    child = Child("worker", ["/bin/sh", "-c", "echo started"], {})
    with pytest.raises(LaunchError, match="worker died again"):
        supervision.supervise([child])
    child.kill()
    assert capfd.readouterr().out.count("started") == supervision.MAX_RESTARTS
