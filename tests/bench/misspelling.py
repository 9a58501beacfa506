"""Seeded, labelled misspellings, made the way the papers describe theirs."""

from collections.abc import Sequence
from random import Random
from string import ascii_lowercase

Rows = list[tuple[str, str]]  # entity, string; a string may repeat


def misspell(random: Random, text: str, edits: int) -> str:
    """Each edit inserts, replaces or deletes one letter."""
    for _ in range(edits):
        at = random.randrange(len(text))
        letter = random.choice(ascii_lowercase)
        text = text[:at] + random.choice([letter + text[at], letter, "" if len(text) > 1 else letter]) + text[at + 1 :]
    return text


def far_clusters(seed: int, clusters: int = 100, size: int = 50, radius: int = 3) -> Rows:
    """GPC's data: centres of 30 random letters, and strings 0 to `radius` edits from them."""
    random = Random(seed)
    centres = ["".join(random.choices(ascii_lowercase, k=30)) for _ in range(clusters)]
    rows = [(centre, misspell(random, centre, random.randint(0, radius))) for centre in centres for _ in range(size)]
    random.shuffle(rows)
    return rows


def invented_names(seed: int, count: int) -> list[str]:
    """As short and as alike as given names are."""
    random = Random(seed)
    names: set[str] = set()
    while len(names) < count:
        syllables = [random.choice("bcdfghjklmnprstv") + random.choice("aaeeiou") for _ in range(random.randint(2, 4))]
        names.add("".join(syllables) + random.choice(["", "", "n", "l", "r"]))
    return sorted(names)


def corrupted(seed: int, words: Sequence[str], most_mistakes: int) -> Rows:
    """CLOSS's data: each word five times as it is, and ten times with 1 to `most_mistakes` mistakes."""
    random = Random(seed)
    rows = [(word, word) for word in words for _ in range(5)]
    rows += [(word, misspell(random, word, random.randint(1, most_mistakes))) for word in words for _ in range(10)]
    random.shuffle(rows)
    return rows
