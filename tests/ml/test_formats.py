import shutil
import zipfile
from collections import Counter
from contextlib import suppress

import py7zr
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.errors import BadFile
from ml.formats import read_threads
from tests import samples

pytestmark = pytest.mark.once


@pytest.fixture
def read(tmp_path):
    def from_text(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_threads(tmp_path / name))

    return from_text


def test_semeval_2015(read):
    [thread] = read("a.xml", samples.SEMEVAL_2015)
    assert (thread.title, thread.body, thread.tags) == (
        "Where to buy boxes?",
        "For a move & storage.",
        ["Moving House"],
    )
    assert [(each.body, each.label) for each in thread.replies] == [
        ("Try the market.", "good"),
        ("Thanks\nWill do", "bad"),
    ]


def test_semeval_2016_has_no_author_called_anonymous(read):
    [thread] = read("a.xml", samples.SEMEVAL_2016)
    assert (thread.author, thread.replies[0].author, thread.replies[0].label) == ("U1", None, "potential")


def test_a_dump_reads_the_same_as_folder_zip_and_7z(tmp_path):
    folder, skipped = samples.write_dump(tmp_path / "dump"), Counter()
    with py7zr.SevenZipFile(tmp_path / "dump.7z", "w") as archive:
        archive.writeall(folder, "inner")
    shutil.make_archive(tmp_path / "dump", "zip", folder)
    first, second = threads = list(read_threads(folder, skipped))
    assert threads == list(read_threads(tmp_path / "dump.7z")) == list(read_threads(tmp_path / "dump.zip"))
    assert (first.tags, second.tags, second.duplicate_of) == (["lager", "c++"], ["lager"], "10")
    assert [(each.author, each.accepted, each.comments[0].body) for each in first.replies] == [("2", True, "Celsius?")]
    assert skipped == {"answers to a missing question": 1}


def test_discourse_leaves_out_whispers(read):
    [thread] = read("7.json", samples.DISCOURSE)
    assert [(each.id, each.accepted, each.reply_to) for each in thread.replies] == [
        ("102", True, None),
        ("104", False, "102"),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + samples.CSV.replace("\n", "\r\n").encode(),
        samples.CSV.replace(",", "\t").replace("late\t", "late,").replace("food\t", "food,").encode("utf-16"),
        samples.CSV.replace(",", ";").replace("late;", "late,"),
        samples.CSV.replace(",U", ", U").replace(",2,", ", 2, "),
        "Forum export,,\n\n" + samples.CSV + ",,,\n\n",
        samples.CSV.replace("thread,id", " Thread ID ,ID")
        .replace("created_at", "Created At")
        .replace("true,good", "TRUE,Good"),
        samples.CSV.replace("2024-03-13", "13/03/2024").replace("2024-03-14", "14/03/2024"),
        samples.CSV.replace("2024-03-13 09:00:00", "3/13/24 9:00 AM").replace("2024-03-14", "14 Mar 2024"),
    ],
)
def test_csv_as_spreadsheets_save_it(read, saved):
    [clean] = read("clean.csv", samples.CSV)
    assert (clean.body, clean.tags, clean.replies[0].accepted) == ("Open late,\nor not?", ["food", "town"], True)
    assert read("saved.csv", saved) == [clean]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", samples.CSV.replace("2024-03-13", "03/04/2024"), "line 2: the date 03/04/2024.* day or the month"),
        ("a.csv", samples.CSV.replace("2024-03-14 09:20:00", "March"), "line 4: 'March' is not a date"),
        ("a.csv", samples.CSV.replace("good", "great"), "line 4: .*label"),
        ("a.csv", samples.CSV.replace("body", "words"), "no header row with the column body"),
        ("a.csv", samples.CSV.replace("Until", '"Until'), "line 4: .*quotation mark"),
        ("a.csv", samples.CSV.encode("cp1252"), "not UTF-8"),
        ("a.jsonl", '{"id": 1, "title": "a"}\n{"id": 2', "a.jsonl, line 2"),
        ("a.jsonl", '{"id": 1, "title": "a"}\n{"id": 1, "title": "b"}', "two threads have the id 1"),
        ("a.jsonl", "[" * 100_000, "line 1"),
        ("a.jsonl", "", "holds no threads"),
        ("a.jsonl.gz", "plain", "cannot be read"),
        ("a.xml", samples.SEMEVAL_2015[:200], "not well-formed XML.*line"),
        ("a.xml", '<!DOCTYPE r [<!ENTITY a "b">]><r>&a;</r>', "entities"),
        ("a.zip", "plain", "cannot be unpacked"),
        ("a.7z", "plain", "cannot be unpacked"),
        ("a.docx", "plain", "not a known format"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_its_cause(read, name, content, message):
    with pytest.raises(BadFile, match=message):
        read(name, content)


def test_an_archive_writes_nothing_outside_its_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(f"../../../..{tmp_path}/escaped.json", samples.DISCOURSE)
    assert len(list(read_threads(tmp_path / "a.zip"))) == 1
    assert not (tmp_path / "escaped.json").exists()


def test_an_archive_that_unpacks_beyond_reason_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Posts.xml", b" " * 60_000_000)
    with pytest.raises(BadFile, match="200 times"):
        list(read_threads(tmp_path / "a.zip"))


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("a.xml", samples.SEMEVAL_2015),
        ("a.xml", samples.SEMEVAL_2016),
        ("Posts.xml", samples.STACK_EXCHANGE["Posts.xml"]),
        ("a.json", samples.DISCOURSE),
        ("a.csv", samples.CSV),
        ("a.jsonl", '{"id": "1", "title": "a", "tags": ["b"], "replies": [{"id": "2", "created_at": "2024-03-01"}]}'),
    ],
    ids=lambda value: value[:9],
)
@given(where=st.floats(0, 1), cut=st.integers(0, 12), added=st.text('"<>[]{},:0123456789nul\\\n\0é', max_size=6))
def test_a_mangled_file_is_read_or_refused_and_never_crashes(read, name, sample, where, cut, added):
    at = int(where * len(sample))
    with suppress(BadFile):
        assert all(
            "\0" not in thread.title + thread.body for thread in read(name, sample[:at] + added + sample[at + cut :])
        )


def test_what_the_old_forum_hid_is_left_out(tmp_path):
    rows = '<row Id="1" PostTypeId="1" Title="A"/><row Id="2" PostTypeId="2" ParentId="1" DeletionDate="2024-03-01"/>'
    (tmp_path / "Posts.xml").write_text(f"<posts>{rows}</posts>")
    skipped = Counter()
    assert [thread.replies for thread in read_threads(tmp_path, skipped)] == [[]]
    assert skipped == {"deleted posts": 1}
    (tmp_path / "7.json").write_text(samples.DISCOURSE.replace("{", '{"visible": false, ', 1))
    with pytest.raises(BadFile, match="holds no threads"):
        list(read_threads(tmp_path / "7.json"))
