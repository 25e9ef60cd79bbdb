"""The format version that every stored file carries, and the JSON files that carry it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_serializer

from crescent_core.errors import InputError
from pipeline._errors import CheckError
from pipeline._grading.calibration import GRADERS

from .atomic import write_text

FORMAT_VERSION = max(grader.stored_format() for grader in GRADERS.values())
"""The newest. A file carries the oldest version that holds all of it."""


class DamagedFileError(CheckError):
    """A stored file is missing, or is not what was written."""


def require_known_format(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, newer than the version {FORMAT_VERSION} "
            "that this Crescent reads. Upgrade Crescent."
        )


class Model(BaseModel):
    model_config = ConfigDict(frozen=True)


class JsonFile(Model):
    format_version: int = 1
    if_damaged: ClassVar[str] = "Restore it from a backup."

    @field_serializer("format_version")
    def _written_version(self, _read: int) -> int:
        """A Crescent that would overlook a part of the file, and so lose it, has to refuse it."""
        return self.version_needed()

    def version_needed(self) -> int:
        return 1

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.parse(path.read_bytes(), path)

    @classmethod
    def read_if_there(cls, path: Path) -> Self | None:
        with suppress(FileNotFoundError, NotADirectoryError):
            return cls.read(path)
        return None

    @classmethod
    def read_if_sound(cls, path: Path) -> Self | None:
        with suppress(DamagedFileError):
            return cls.read_if_there(path)
        return None

    @classmethod
    def parse(cls, text: bytes, path: Path) -> Self:
        try:
            content = json.loads(text)
            # The version comes first: a newer file may lack fields that this Crescent needs.
            require_known_format(path, JsonFile.model_validate(content).format_version)
            return cls.model_validate(content)
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, first["loc"]))
            cause = f"{key}: {first['msg']}" if key else "it is not a JSON object"
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            cause = f"it is not JSON: {error}"
        raise DamagedFileError(f"{path} is damaged ({cause}). {cls.if_damaged}".removesuffix(". "))

    def write(self, path: Path) -> None:
        write_text(path, self.model_dump_json(indent=1) + "\n")
