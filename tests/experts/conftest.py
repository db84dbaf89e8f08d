import pytest

from tests.support import Person


@pytest.fixture
def experts(admin):
    """Seven members who have each answered a question about printers; the first has answered most."""
    people = [Person(f"expert{number}") for number in range(7)]
    for number, person in enumerate([people[0]] * 2 + people):
        person.reply(admin.ask(f"Printer trouble number {number}", tags=["printer"]))
    return people


@pytest.fixture
def question(ana):
    return ana.ask(tags=["printer"])
