import json


def report(work: str, **figures: float) -> None:
    print(json.dumps({"work": work} | {name: round(value, 2) for name, value in figures.items()}), flush=True)
