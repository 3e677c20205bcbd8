"""Stream the English triples out of a ConceptNet assertions dump."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from hopscope.core.contract.errors import InputError
from hopscope.core.data.text_files import opened
from hopscope.core.knowledge.relations import RELATION_NAMES
from hopscope.core.runtime.progress import report

_RELATION_URIS = [f"/r/{name}" for name in RELATION_NAMES]
_COLUMNS = ["uri", "relation", "head", "tail", "details"]
_TITLE = "Reading ConceptNet"


def read_dump(path: Path) -> pa.Table:
    """Columns `head`, `relation` (an id), `tail` and `weight` (null where unknown).

    Senses are dropped, so `/c/en/door/n` is `door`. Rows that then coincide keep their top weight.
    """
    parts = []
    report(_TITLE)
    with opened(path) as file:
        try:
            for rows in csv.open_csv(
                file,
                csv.ReadOptions(column_names=_COLUMNS, block_size=1 << 22, use_threads=False),
                csv.ParseOptions(delimiter="\t", quote_char=False),
                csv.ConvertOptions(
                    include_columns=_COLUMNS[1:], column_types=dict.fromkeys(_COLUMNS, pa.string())
                ),
            ):
                if len(rows) and not rows["details"][-1].as_py().rstrip().endswith("}"):
                    raise InputError(f"{path} is cut off or malformed: a row's JSON is not closed")
                parts.append(_english(rows))
                report(_TITLE)
        except pa.ArrowInvalid as error:
            cause = str(error).partition("\n")[0][:120]
            raise InputError(f"{path} is cut off or not a ConceptNet assertions file ({cause})") from None
    if not sum(map(len, parts)):
        raise InputError(f"{path} holds no triples between two English concepts")
    merged = pa.concat_tables(parts).group_by(["head", "relation", "tail"]).aggregate([("weight", "max")])
    report(_TITLE, 1, 1)
    return merged.rename_columns({"weight_max": "weight"})


def _english(rows: pa.RecordBatch) -> pa.Table:
    rows = rows.filter(
        pc.and_(pc.starts_with(rows["head"], "/c/en/"), pc.starts_with(rows["tail"], "/c/en/"))
    )
    head, tail = (
        pc.list_element(pc.split_pattern(rows[end], "/", max_splits=4), 3) for end in ("head", "tail")
    )
    weight = (
        pc.extract_regex(rows["details"], r'"weight": ?(?P<weight>[0-9.]+)').flatten()[0].cast(pa.float32())
    )
    unknown = pc.match_substring(rows["details"], '"weightUnknown": true')
    relation = pc.index_in(rows["relation"], pa.array(_RELATION_URIS))
    table = pa.table(
        {"head": head, "relation": relation, "tail": tail, "weight": pc.if_else(unknown, None, weight)}
    )
    return table.filter(pc.and_(pc.is_valid(relation), pc.not_equal(head, tail)))
