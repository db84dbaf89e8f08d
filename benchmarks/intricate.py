"""Texts short enough for a post that would each take minutes or gigabytes to render."""

INTRICATE = {
    "nested tags": "<div>" * 19_000,
    "reopened tags": "<p>" + "".join(f"<b a={number}>" for number in range(90)) + "<p>x" * 20_000,
    "ends in attributes": '<div title="</div>">' * 4000,
    "filled-in cells": "|" + "a|" * 5000 + "\n|" + "-|" * 5000 + "\n" + "a\n" * 25_000,
    "repeated reference": "[a]: /" + "x" * 50_000 + "\n\n" + "[a]" * 15_000,
}
