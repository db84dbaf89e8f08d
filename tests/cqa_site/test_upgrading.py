from tests.support import command


def test_a_site_on_the_first_migrations_opens_whole(transactional_db, ana, bo):
    question = ana.ask(tags=["printer"])
    bo.reply(question)
    before = ana.replies(question)
    for app in ("search", "exchange", "moderation", "forum", "ranking", "plugin"):
        command("migrate", f"cqa_{app}", "0001")
    command("migrate")
    assert ana.replies(question) == before
    assert [tag["questions"] for tag in ana.api("get", "tags")["results"]] == [1]
    assert ana.search("printer") == [question["title"]]
