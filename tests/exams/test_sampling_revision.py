"""A change to what a seed generates must raise SAMPLING_REVISION, which enters every exam code."""

import json
from hashlib import sha256
from pathlib import Path

import stepkey
from stepkey import kinds
from stepkey.exams.record import SAMPLING_REVISION

# Add an entry for each new revision. Never change an existing one.
DIGESTS_BY_REVISION = {1: "93677655d68c5c7a"}


def test_generated_papers_match_the_sampling_revision():
    questions = [
        {"kind": name, "style": style, "level": "easy"}
        for name in kinds.list_builtin_kinds()
        for style in ("open", "choice")
    ]
    stepkey.make({"seed": 1, "question": questions}, papers=3, format="md", out="exam")
    record = json.loads(Path("exam/record.json").read_text(encoding="utf-8"))
    drawn = [
        [problem["given"], problem.get("options")]
        for paper in record["papers"]
        for problem in paper["problems"]
    ]
    digest = sha256(json.dumps(drawn, sort_keys=True).encode()).hexdigest()[:16]
    assert digest == DIGESTS_BY_REVISION[SAMPLING_REVISION]
