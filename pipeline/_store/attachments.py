"""The file of an attachment. Its footer says what it is, so that a lost manifest can be rebuilt."""

from pathlib import Path

import polars as pl
from pydantic import JsonValue, ValidationError

from pipeline._store.atomic import replacing
from pipeline._store.json_files import FORMAT_VERSION
from pipeline._store.layout import Layout
from pipeline._store.manifest import Attachment, AttachmentKind, Settings
from pipeline._store.open_file import UNREADABLE, OpenFile
from pipeline._store.packs import checksum
from pipeline._store.schemas import Schema, open_writer
from pipeline._store.snapshot import attachment_schema

_FOOTER_KEY = b"crescent.attachment"


def write_attachment(
    layout: Layout,
    settings: Settings,
    kind: AttachmentKind,
    name: str,
    notes: dict[str, JsonValue],
    rows: pl.DataFrame,
) -> Attachment:
    entry = Attachment(kind=kind, name=name, notes=notes, count=len(rows), sha256="")
    version, columns = attachment_schema(entry, settings)
    table = rows.to_arrow(compat_level=pl.CompatLevel.oldest())
    if columns:
        table = table.select(columns.names).cast(columns)
    path = layout.packs / entry.file
    with replacing(path) as temporary, open_writer(temporary, Schema(version, table.schema)) as out:
        out.write_table(table)
        out.add_key_value_metadata({_FOOTER_KEY: entry.model_dump_json()})
    return entry.model_copy(update={"sha256": checksum(path)})


def describe_attachment(path: Path) -> Attachment | None:
    """The manifest's entry for a file, unless that is damaged or is no attachment."""
    file = OpenFile(path, Schema(FORMAT_VERSION, None))
    try:
        entry = Attachment.model_validate_json(file.table().metadata.metadata[_FOOTER_KEY])
        whole = sum(1 for _ in file.rows()) == entry.count and path.match(entry.file)
    except (*UNREADABLE, KeyError, ValidationError):
        return None
    return entry.model_copy(update={"sha256": file.checksum}) if whole else None
