"""People's reasons for CommonsenseQA's answers, where the data folder has them."""

from collections import defaultdict
from dataclasses import dataclass

from hopscope.core.data.json_stream import json_records
from hopscope.core.data.records import table_records
from hopscope.core.data.sources import DataFolder

COS_E = "CoS-E, by crowd workers (Rajani et al., ACL 2019; BSD 3-Clause)"
ECQA = "ECQA, by crowd workers (Aggarwal et al., ACL 2021; CDLA-Sharing-1.0)"


@dataclass
class Rationale:
    text: str
    credit: str


def read_rationales(data: DataFolder) -> dict[str, list[Rationale]]:
    ecqa: dict[str, str] = {}
    for path in data.find_all("commonsenseqa/ecqa/*.jsonl"):
        for _, row in json_records(path):
            ecqa[row.get("id", "")] = row.get("explanation") or row.get("rationale") or ""
    for path in data.find_all("commonsenseqa/ecqa/*.csv"):
        for _, row in table_records(path, lambda names: "taskb" in names) or ():
            ecqa[row.get("qno", "")] = row.get("taskb", "")
    found = defaultdict(list, {key: [Rationale(text, ECQA)] for key, text in ecqa.items() if text})
    for path in data.find_all("commonsenseqa/cos-e/cose_dev*.jsonl"):
        for _, row in json_records(path):
            if text := row.get("explanation", {}).get("open-ended"):
                found[row.get("id", "")].append(Rationale(text, COS_E))
    return dict(found)
