"""PMEF's expert-finding benchmark: twenty given candidates for each question, the right one first.

It has no dates, so each question id counts as half a day. A part is ranked from what was known when it began, never
from its own answers. Training questions are ranked the same way, in blocks about as long as a part.
"""

import argparse
import json
import zipfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from ml.devices import choose_device
from ml.experts.candidates import DAY, Search
from ml.experts.cases import Case, reciprocal_rank
from ml.experts.config import FORMS, ExpertConfig
from ml.experts.events import Answered, Asked
from ml.experts.index import AnswerIndex
from ml.experts.training import train

CANDIDATES, BLOCK = 20, 490


class Benchmark:
    def __init__(self, path: Path) -> None:
        with zipfile.ZipFile(path) as archive:
            self.files: dict[str, Any] = {
                Path(name).stem: json.loads(archive.read(name)) for name in archive.namelist()
            }
        self.no_tag = max(tag for tags in self.files["q_tag"].values() for tag in tags)

    def candidates(self, part: str) -> dict[int, list[str]]:
        questions, members = self.files[f"{part}_qid_list"], list(map(str, self.files[f"{part}_aid_list"]))
        return {questions[at]: members[at : at + CANDIDATES] for at in range(0, len(questions), CANDIDATES)}

    def asked(self, number: int) -> Asked:
        title, body = (self.files[name][str(number)].replace("<PAD>", "") for name in ("q_title", "q_body"))
        tags = tuple(f"tag{tag}" for tag in self.files["q_tag"][str(number)] if tag != self.no_tag)
        return Asked(str(number), number * DAY / 2, None, title, body, tags)

    def cases(self, part: str) -> tuple[list[Case], list[Case]]:
        """Those of the training part, and those of the given one."""
        training, judged = self.candidates("train"), self.candidates(part)
        answerers = defaultdict(set)
        for number, members in (training | (self.candidates("dev") if part == "test" else {})).items():
            answerers[number].add(members[0])
        for member, numbers in self.files["a_qid"].items():
            for number in numbers:
                answerers[number].add(member)
        index, added = AnswerIndex(), 0

        def block(lists: dict[int, list[str]]) -> list[Case]:
            nonlocal added
            for known in map(self.asked, range(added, min(lists))):
                index.add(known)
                for member in sorted(answerers[int(known.thread)]):
                    index.add(Answered(known.thread, known.time, member))
            added, found = min(lists), []
            for number, members in sorted(lists.items()):
                candidates = Search(index, self.asked(number), added * DAY / 2).candidates(members, {})
                right = np.array(candidates.members) == members[0]
                found.append(Case(self.asked(number), candidates, right, np.zeros_like(right)))
            return found

        blocks = defaultdict[int, dict[int, list[str]]](dict)
        for number, members in training.items():
            blocks[number // BLOCK][number] = members
        return [case for key in sorted(blocks)[1:] for case in block(blocks[key])], block(judged)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--part", choices=["dev", "test"], default="dev")
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--set", type=json.loads, default={}, metavar="JSON", help="Changes to the configuration.")
    parser.add_argument("--out", type=Path, help="Write the last form's scores here.")
    options = parser.parse_args()
    training, judged = Benchmark(options.archive).cases(options.part)
    for form in options.forms:
        ranker = train(ExpertConfig.of(form, **options.set), training, choose_device())
        scored = [(case, ranker.scores(case.candidates)) for case in judged]
        auc = fmean((scores[~case.answered] < scores[case.answered]).mean() for case, scores in scored)
        mrr = fmean(reciprocal_rank(*each) for each in scored)
        print(form, json.dumps({"mrr": round(100 * mrr, 1), "auc": round(100 * auc, 1)}), flush=True)
    if options.out:
        lines = (
            {"thread": case.asked.thread, "scores": dict(zip(case.candidates.members, scores.tolist(), strict=True))}
            for case, scores in scored
        )
        options.out.write_text("".join(json.dumps(line) + "\n" for line in lines))


if __name__ == "__main__":
    main()
