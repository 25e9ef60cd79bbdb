"""Every public name of both releases is still there. Their JSON files are never changed."""

import json
from pathlib import Path

import pytest

from tests.compatibility.names import flags, python_names


@pytest.fixture(params=["release-1.json", "release-2.json"])
def release(request):
    return json.loads(Path(__file__).with_name(request.param).read_text())


def test_every_python_name_keeps_its_parameters_or_its_bases(release):
    now = python_names()
    for name, parts in release["python"].items():
        assert [part for part in now[name] if part in parts] == parts, name


def test_every_command_keeps_its_flags(release):
    now = flags()
    for command, then in release["flags"].items():
        assert set(then) <= set(now[command]), command
