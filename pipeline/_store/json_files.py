"""The format version that every stored file carries, and the JSON files that carry it."""

import json
from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from crescent_core.errors import InputError
from pipeline._errors import CheckError
from pipeline._store.atomic import write_text

FORMAT_VERSION = 1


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
    format_version: int = FORMAT_VERSION
    if_damaged: ClassVar[str] = "Restore it from a backup."

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            content = json.loads(path.read_bytes())
            # The version comes first: a newer file may lack fields that this release needs.
            require_known_format(path, JsonFile.model_validate(content).format_version)
            return cls.model_validate(content)
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, first["loc"]))
            cause = f"{key}: {first['msg']}" if key else "it is not a JSON object"
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            cause = f"it is not JSON: {error}"
        raise DamagedFileError(f"{path} is damaged ({cause}). {cls.if_damaged}")

    def write(self, path: Path) -> None:
        write_text(path, self.model_dump_json(indent=1) + "\n")
