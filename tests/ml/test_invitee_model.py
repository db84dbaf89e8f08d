import json
import random
import subprocess
import sys
from copy import deepcopy
from datetime import timedelta
from statistics import fmean

import numpy as np
import pytest

from ml import toy
from ml.experts.candidates import FACT_COUNT, Candidates
from ml.experts.cases import Case, reciprocal_rank
from ml.experts.config import ExpertConfig
from ml.experts.events import Asked
from ml.experts.index import Interests, Subject
from ml.experts.training import train
from ml.formats import threads as threads_format
from ml.records import Reply
from tests.support import command

pytestmark = pytest.mark.once


def replayed(threads, folder, *options):
    threads_format.write(threads, folder / "forum.jsonl")
    command("replay_experts", folder / "forum.jsonl", "--out", folder / "out.jsonl", *options)
    lines = map(json.loads, (folder / "out.jsonl").read_text().splitlines())
    return {line["thread"]: line["members"] for line in lines}


@pytest.mark.parametrize("form", ["default", "facts", "paper"])
def test_a_replay_ranks_the_subjects_expert_high(tmp_path, form):
    threads = toy.forum(400)
    ranked = replayed(threads, tmp_path, "--form", form, "--set", "epochs=8")
    assert list(ranked) == [thread.id for thread in threads[320:]]
    assert fmean(f"{thread.tags[0]}_expert" in ranked[thread.id][:5] for thread in threads[320:]) > 0.75


def test_the_future_changes_nothing(tmp_path):
    threads = toy.forum(100)
    changed = deepcopy(threads)
    later = threads[90].created_at + timedelta(seconds=1)
    for thread in changed:
        for reply in thread.replies:
            reply.label, reply.score, reply.accepted = "bad", 7, True
        thread.replies.append(Reply(id=f"late-{thread.id}", author="latecomer", body="novel words", created_at=later))
    for thread in changed[91:]:
        thread.title, thread.tags = "Something else entirely", ["other"]
    before, after = replayed(threads, tmp_path), replayed(changed, tmp_path)
    assert [before[str(number)] for number in range(80, 91)] == [after[str(number)] for number in range(80, 91)]
    assert before["95"] != after["95"]


def test_a_forum_too_small_to_train_on_gets_the_plain_rule(tmp_path):
    threads = toy.forum(30)
    assert f"{threads[29].tags[0]}_expert" in replayed(threads, tmp_path)["29"][:2]


def drifting_case(chance):
    """Both have answered the same questions. One has moved towards this subject, and the other away."""
    now, earlier = (Subject(f"my {name} broke", (name,)) for name in chance.sample(toy.ENGLISH.subjects, 2))
    tags = tuple(sorted(now.tags + earlier.tags))
    interests = [Interests((now,) * 3 + (earlier,) * 3, tags), Interests((earlier,) * 3 + (now,) * 3, tags)]
    candidates = Candidates(now, ["towards", "away"], np.zeros((2, FACT_COUNT), np.float32), interests, np.zeros(2))
    asked = Asked("", 0, None, now.title, f"{now.tags[0]} {now.tags[0]}s {now.tags[0]}ing " * 5, now.tags)
    return Case(asked, candidates, np.array([True, False]), np.zeros(2, bool))


@pytest.mark.parametrize(("self_attention", "least", "most"), [(True, 0.95, 1), (False, 0, 0.85)])
def test_only_self_attention_follows_a_drifting_interest(self_attention, least, most):
    chance = random.Random(0)
    cases = [drifting_case(chance) for _ in range(500)]
    ranker = train(ExpertConfig(facts=False, self_attention=self_attention, epochs=15, patience=15), cases[:400])
    assert least <= fmean(reciprocal_rank(case, ranker.scores(case.candidates)) for case in cases[400:]) <= most


def test_the_device_check_passes_on_the_cpu():
    done = subprocess.run([sys.executable, "-m", "ml.check_device", "cpu"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [line.split(":")[0] for line in done.stdout.splitlines()[1:]] == ["fused", "tbert", "hnnma", "mdsiur"]
