"""Stages what a help forum has and the public data lack: self-answers, thanks, and answers tossed off as a question.

The phrases are English, and were written by a language model. The answers behind them are real.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

from ml.records import Post, Reply, Thread
from ml.text import prose

SOLVED_SHARE, SOLVED_SHARE_OF_LABELLED = 0.4, 0.12
THANKED_SHARE, STUCK_SHARE, CASUAL_SHARE = 0.5, 0.2, 0.35
GREETINGS = (
    "",
    "",
    "",
    "",
    "Thanks.",
    "Thanks for the help, everyone.",
    "Thank you!",
    "OK,",
    "Okay.",
    "Update:",
    "Edit:",
    "Ah,",
)
SOLVED = (
    "Solved.", "Solved it!", "Problem solved.", "Fixed it.", "I fixed it.", "I figured it out.", "Figured it out!",
    "Never mind, I found it.", "nvm, got it.", "I got it working.", "It works now.", "Found the problem.",
    "I found the solution:", "It turns out that", "Turns out it was my own mistake.", "What worked in the end:",
    "For anyone who finds this later:", "Answering my own question.", "I finally sorted it out.", "I managed to do it.",
    "Here is what I ended up doing.", "This did the trick:", "My bad, I had missed this.", "The cause was simple.",
)  # fmt: skip
CLOSINGS = (
    "",
    "",
    "",
    "",
    "Thanks for your help!",
    "Thanks, all.",
    "Sorry for the noise.",
    "Works fine now.",
    "Hope it helps someone.",
)
THANKED = (
    "Thanks!", "Thank you very much.", "That worked, thanks.", "Perfect, thank you.", "Thanks, just what I needed.",
    "Great, thanks for the quick reply.", "Ah, I see. Thanks a lot!", "Cheers, much appreciated.",
)  # fmt: skip
STUCK = (
    "I tried that, but it still does not work.", "No luck so far.", "That did not help.", "Still the same problem.",
    "I have not solved it yet.", "I still cannot figure it out.", "Any other ideas?",
    "I will try that and report back.",
)  # fmt: skip
CASUAL = (
    "{}", "[quote] {}", "[quote] {}", "Maybe {}?", "Have you tried this? {}", "Why not this: {}?",
    "{}. Does that help?", "I think {}", "Hi, welcome! {}", "As someone said above, {}", "Hmm, {}?",
    "Just a guess, but {}",
)  # fmt: skip


class _Stage:
    def __init__(self, thread: Thread, seed: int) -> None:
        self.thread, self.replies = thread, list(thread.replies)
        self.chance = random.Random(f"{seed} {thread.id}")

    def run(self, answer: Reply) -> Thread:
        if not answer.label:  # a Q&A site's answers come early and in full, and a forum's do not
            self.chance.shuffle(self.replies)
            self.replies = [self._casual(each) if each is not answer else each for each in self.replies]
            if self._draw(STUCK_SHARE) and (others := [each for each in self.replies if each is not answer]):
                details = self._opening(self.thread) if self._draw(0.5) else ""
                self._follow(self.chance.choice(others), "stuck", self._say(GREETINGS, STUCK, [details]))
        if self._draw(SOLVED_SHARE_OF_LABELLED if answer.label else SOLVED_SHARE):
            how = self._say(GREETINGS, SOLVED if self._draw(0.85) else [""], [self._opening(answer)], CLOSINGS)
            self.replies.remove(answer)
            self.replies.append(
                replace(answer, body=how, format="text", author=self.thread.author, label="good", comments=[])
            )
        elif not answer.label:
            if not self.thread.is_by_asker(answer) and self._draw(THANKED_SHARE):
                answer = self._swap(answer, replace(answer, comments=[]))
                self._follow(answer, "thanks", self._say(THANKED))
            self._swap(answer, self._casual(answer))
        return replace(self.thread, replies=self.replies)

    def _casual(self, answer: Reply) -> Reply:
        if answer.label or not self._draw(CASUAL_SHARE):
            return answer
        return replace(answer, body=self._say(CASUAL).format(self._opening(answer).rstrip(".,")), format="text")

    def _follow(self, reply: Reply, name: str, body: str) -> None:
        asker = self.thread.author
        follow_up = Reply(id=f"{reply.id} {name}", body=body, author=asker, created_at=reply.created_at, label="bad")
        self.replies.insert(self.replies.index(reply) + 1, follow_up)

    def _swap(self, old: Reply, new: Reply) -> Reply:
        self.replies[self.replies.index(old)] = new
        return new

    def _opening(self, post: Post) -> str:
        return " ".join(prose(post).excerpt.split()[: self.chance.choice((7, 12, 20, 40, 150))])

    def _say(self, *choices: Sequence[str]) -> str:
        return " ".join(filter(None, map(self.chance.choice, choices)))

    def _draw(self, share: float) -> bool:
        return self.chance.random() < share


def staged(thread: Thread, seed: int) -> Thread:
    answers = [reply for reply in thread.replies if reply.accepted or reply.label == "good"]
    answers = answers or [reply for reply in thread.replies if not reply.label and reply.score > 0]
    return _Stage(thread, seed).run(answers[-1]) if answers and thread.author else thread
