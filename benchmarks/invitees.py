"""Replays forums, and reports how high each new question's real answerers were ranked."""

import argparse
import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

from ml.devices import choose_device
from ml.experts.candidates import DAY
from ml.experts.config import FORMS, ExpertConfig
from ml.experts.events import Answered, Asked, Event, to_events
from ml.experts.replay import replay
from ml.formats import read_threads

SHOWN, REGULARS, PER_WEEK = 5, 10, 5
Rankings = Iterable[tuple[Asked, list[tuple[str, float]]]]


def first_answers(events: Sequence[Event]) -> list[Answered]:
    askers = {event.thread: event.asker for event in events if isinstance(event, Asked)}
    firsts: dict[tuple[str, str], Answered] = {}
    for event in events:
        if isinstance(event, Answered) and event.member != askers[event.thread]:
            firsts.setdefault((event.thread, event.member), event)
    return list(firsts.values())


def judge(events: Sequence[Event], rankings: Rankings) -> dict[str, float]:
    """A question counts if someone who had answered before answers it. With caps, all five are invited each time."""
    future, last_month = deque(first_answers(events)), deque[Answered]()
    answerers, invited_at = defaultdict(set), defaultdict[str, list[float]](list)
    for answer in future:
        answerers[answer.thread].add(answer.member)
    ever, uncapped, results = Counter[str](), Counter[str](), defaultdict[str, list[float]](list)
    for asked, ranked in rankings:
        while future and future[0].time < asked.time:
            last_month.append(future.popleft())
            ever[last_month[-1].member] += 1
        while last_month and last_month[0].time < asked.time - 30 * DAY:
            last_month.popleft()
        members, wanted = [member for member, _ in ranked], answerers[asked.thread] & ever.keys()
        week_ago = asked.time - 7 * DAY
        free = [each for each in members if sum(at > week_ago for at in invited_at[each][-PER_WEEK:]) < PER_WEEK]
        uncapped.update(members[:SHOWN])
        for member in free[:SHOWN]:
            invited_at[member].append(asked.time)
        if not wanted:
            continue
        month = Counter(answer.member for answer in last_month)
        by_activity = sorted((each for each, _ in ever.most_common() if each != asked.asker), key=lambda m: -month[m])
        regulars = set(by_activity[:REGULARS])
        results["hit_at_5"].append(not wanted.isdisjoint(members[:SHOWN]))
        results["capped_hit_at_5"].append(not wanted.isdisjoint(free[:SHOWN]))
        if wanted - regulars:
            others = [member for member in members if member not in regulars]
            results["beyond_regulars"].append(not wanted.isdisjoint(others[:SHOWN]))
        hits, misses = ([score for member, score in ranked if (member in wanted) == side] for side in (True, False))
        if hits and misses:
            results["auc"].append(fmean((hit > miss) + (hit == miss) / 2 for hit in hits for miss in misses))
    capped = Counter({member: len(times) for member, times in invited_at.items()})
    results["busiest_share"] = [max(uncapped.values()) / uncapped.total()]
    results["capped_busiest_share"] = [max(capped.values()) / capped.total()]
    return {name: round(100 * fmean(values), 1) for name, values in results.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forums", type=Path, nargs="+")
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--set", type=json.loads, default={}, metavar="JSON", help="Changes to the configuration.")
    options = parser.parse_args()
    for path in options.forums:
        events = to_events(read_threads(path))
        for form in options.forms:
            rankings = replay(events, ExpertConfig.of(form, **options.set), choose_device())
            print(path.name, form, json.dumps(judge(events, rankings)), flush=True)


if __name__ == "__main__":
    main()
