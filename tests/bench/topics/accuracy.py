"""Accuracy on the public sets: final and on arrival, by halves, over shuffles, and by confidence."""

import random
from collections import Counter, defaultdict

from bench.session import Bench, Unavailable
from harness import public_sets
from harness.public_sets import Row, are_right, clean, read_set, score

SHUFFLES = 5


def spread_over_shuffles(rows: list[Row], profile: str, seed: int) -> float:
    figures = []
    for shuffle in range(SHUFFLES):
        shuffled = random.Random(seed + shuffle).sample(rows, len(rows))
        figures.append(score(shuffled, clean([row.string for row in shuffled], profile)).f1)
    return max(figures) - min(figures)


def run(bench: Bench) -> None:
    if not public_sets.TARGETS.exists():
        raise Unavailable(f"the evaluation sets are not in {public_sets.FOLDER}")
    table = []
    verdicts: dict[tuple[str, str], Counter[bool]] = defaultdict(Counter)
    for target in public_sets.targets():
        name, profile, labelled = target["set"], target["profile"], target["set"].endswith(".tsv")
        rows = read_set(name)
        strings = [row.string for row in rows]
        answers = clean(strings, profile)
        final = score(rows, answers)
        bench.report(f"{name}: wrong", 100 * final.wrong, "%", at_most=100 * float(target["most_wrong"]))
        if not labelled:
            continue
        bench.report(f"{name}: F1", final.f1, at_least=float(target["least_f1"]))
        spread = spread_over_shuffles(rows, profile, bench.seed)
        bench.report(f"{name}: spread of F1 over {SHUFFLES} shuffles", spread, at_most=0.02)
        scores = [final, score(rows, clean(strings, profile, "--stream"))]
        scores += [score(rows, answers, half) for half in (False, True)]
        table.append([name, *(f"{each.f1:.3f}, {each.wrong:.2%}" for each in scores)])
        judged = dict(zip(rows, zip(answers, are_right(rows, answers), strict=True), strict=True))
        for answer, right in judged.values():
            if answer.match == "border":
                verdicts[profile, answer.confidence][right] += 1
    bench.table(["set", "F1, wrong", "on arrival", "studied half", "held-out half"], table)
    bench.table(
        ["profile", "confidence", "distinct strings", "right"],
        [[*key, count.total(), f"{count[True] / count.total():.3f}"] for key, count in sorted(verdicts.items())],
    )
