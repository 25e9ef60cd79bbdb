"""What `make` does on a machine that cannot run Crescent."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("pretence", "message"),
    [
        ("sys.version_info = (3, 9, 2)", "needs Python 3.11 or later"),
        ("sys.platform = 'darwin'; platform.machine = lambda: 'x86_64'", "Intel Macs"),
        ("sysconfig.get_config_var = lambda name: 'x86_64-alpine-linux-musl'", "Alpine"),
        ("'-m' in sys.argv and (os.makedirs('.venv/bin'), sys.exit('no ensurepip'))", "ensurepip"),
    ],
)
def test_make_says_why_and_leaves_no_broken_environment(tmp_path, monkeypatch, pretence, message):
    monkeypatch.delenv("MAKEFLAGS", raising=False)  # Those of the make that runs the tests.
    for name in ("Makefile", "pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "python.py").write_text(
        f"import os, platform, sys, sysconfig\n{pretence}\nexec(open(sys.argv[1]).read())\n"
    )
    command = ["make", "packs", f"PYTHON={sys.executable} python.py"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode != 0
    assert message in result.stderr.splitlines()[0]
    assert not (tmp_path / ".venv").exists()
