"""Failures that a person can act on. Their messages are shown as they are."""


class Refusal(Exception):
    pass


class BadFile(Refusal):
    pass


class BadModel(Refusal):
    pass


class BackboneMissing(BadModel):
    def __init__(self, name: str, revision: str | None) -> None:
        super().__init__(f"The backbone {name} has not been downloaded yet.")
        self.name, self.revision = name, revision


class TooLittleData(Refusal):
    pass
