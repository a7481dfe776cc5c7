import os
import subprocess
import sys

HELPER = "from entitydb.model.jit import kernel\n@kernel\ndef answer():\n    return {}\n"
CALLER = "from entitydb.model.jit import kernel\nfrom .helper import answer\n@kernel\ndef ask():\n    return answer()\n"
PROGRAM = "from toy.caller import ask; print(ask(), len(ask.stats.cache_hits))"


def test_a_cached_caller_follows_its_helper(tmp_path):
    def answer_and_cache_hits():
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", PROGRAM]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    package = tmp_path / "toy"
    package.mkdir()
    (package / "caller.py").write_text(CALLER)
    (package / "helper.py").write_text(HELPER.format(1))
    assert answer_and_cache_hits() == ["1", "0"]
    (tmp_path / "bystander.py").write_text(HELPER.format(3))
    assert answer_and_cache_hits() == ["1", "1"]
    (package / "helper.py").write_text(HELPER.format(2))
    assert answer_and_cache_hits() == ["2", "0"]


def test_old_versions_do_not_pile_up(tmp_path, monkeypatch):
    from entitydb.model import jit

    monkeypatch.setattr(jit, "user_cache_path", lambda name: tmp_path / name)
    for version in range(6):
        (tmp_path / "module.py").write_text(f"VERSION = {version}")
        folder = jit.cache_folder.__wrapped__(tmp_path / "module.py")
        folder.mkdir(parents=True)
    assert len(list(folder.parent.iterdir())) == 3
