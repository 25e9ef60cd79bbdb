"""What `verify` found."""

from pipeline._cli.output import print_json
from pipeline._errors import CheckError
from pipeline._grading.columns import Row
from pipeline._messages import counted, printable, tell

_FAULTS_SHOWN = 100


def print_verification(found: Row, repaired: bool, as_json: bool) -> None:
    data, faults = found["data"], found["problems"]
    if as_json:
        print_json(found)
    if found["in_packs"] is None:
        raise CheckError(faults[0])
    for fault in faults[:_FAULTS_SHOWN]:
        tell(fault)
    if faults:
        shown = f"; the first {_FAULTS_SHOWN} are above" if len(faults) > _FAULTS_SHOWN else ""
        advice = "" if repaired else " `crescent verify --repair` mends damaged files."
        raise CheckError(f"{data} has {counted(len(faults), 'fault')}{shown}.{advice}")
    shards = f"{found['in_shards']:,} in shards" if found["in_shards"] else "no shards"
    held = f"{counted(found['in_packs'], 'deal')} in packs, {shards}"
    (tell if as_json else print)(printable(f"Verified {data}: {held}. {found['promises']}"))
