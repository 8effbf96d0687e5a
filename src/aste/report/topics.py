"""Grouping aspects into topics: battery, batteries and battery life; waiter, waitress and staff."""

import json
import tomllib
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import msgspec
import regex

from aste.errors import DataError
from aste.formats.files import located, read_text

Topics = dict[str, list[str]]
Key = tuple[str, ...]

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:['’]s\b)?")
_DETERMINERS = frozenset(
    ["the", "a", "an", "this", "that", "these", "those", "my", "our", "your", "their", "its"]
)
_PREPOSITIONS = frozenset(["of", "with", "in", "on", "at", "for", "from", "to"])
# Nouns that measure what another names: "battery life" is about the battery.
_MEASURES = frozenset(
    "life lifespan quality size selection choice option variety level time speed range performance "  # noqa: SIM905
    "resolution brightness capacity length list item menu area".split()
)


def spelling(text: str) -> str:
    """One form for what differs only in case and spacing."""
    words = text.lower().replace("’", "'").split()
    return " ".join("not" if word == "n't" else word for word in words)


@lru_cache(maxsize=1 << 16)
def _singular(word: str) -> str:
    word = word.removesuffix("'s")
    if len(word) < 4 or not word.endswith("s") or word.endswith("ss"):
        return word
    from simplemma import lemmatize

    return lemmatize(word, lang="en").lower()


def _key(term: str) -> Key:
    words = [_singular(word) for word in _WORD.findall(spelling(term)) if word not in _DETERMINERS]
    return tuple(words) or (term,)


def _broader(key: Key) -> Key | None:
    """The phrase one step more general: "spicy tuna roll", then "tuna roll", then "roll"."""
    for place, word in enumerate(key[1:-1], 1):
        if word in _PREPOSITIONS:
            return key[place + 1 :] if word == "of" and key[place - 1] in _MEASURES else key[:place]
    if len(key) == 1:
        return None
    return key[:-1] if key[-1] in _MEASURES else key[1:]


def _generalisations(key: Key) -> list[Key]:
    chain = [key]
    while broader := _broader(chain[-1]):
        chain.append(broader)
    return chain


def _by_key(topics: Topics) -> dict[Key, str]:
    """A topic's name counts as one of its aspects, unless another topic lists it."""
    return {_key(name): name for name in topics} | {
        _key(t): name for name, terms in topics.items() for t in terms
    }


def group(counts: Mapping[str, int], own: Topics | None = None) -> dict[str, str]:
    """The topic of each aspect, given how often each occurs. The user's `own` topics come first."""
    exact = {spelling(term): name for name, terms in (own or {}).items() for term in terms}
    users, built_in = _by_key(own or {}), _by_key(read_topics(Path(__file__).with_name("topics.toml")))
    keys = {term: _key(term) for term in counts}
    frequency: Counter[Key] = Counter()
    names: dict[Key, str] = {}
    for term in sorted(counts, key=lambda term: (-counts[term], len(term), term)):
        frequency[keys[term]] += counts[term]
        names.setdefault(keys[term], term)

    def topic(term: str) -> str:
        chain = _generalisations(keys[term])
        if name := exact.get(term) or next((users[key] for key in chain if key in users), None):
            return name
        if name := next((built_in[key] for key in chain if key in built_in), None):
            return users.get(_key(name), name)
        # A phrase joins a broader one that reviewers also use about as often: "hard drive" stays
        # itself where hardly anyone writes "drive".
        home = chain[0]
        for key in chain[1:]:
            measured = home[-1] in _MEASURES or "of" in home
            if frequency[key] and (measured or 2 * frequency[key] >= frequency[home]):
                home = key
        return names[home]

    return {term: topic(term) for term in counts}


def read_topics(path: Path) -> Topics:
    with located(f'{path} must have lines such as staff = ["waiter", "waitress"]'):
        topics = msgspec.convert(tomllib.loads(read_text(path)), Topics)
    homes: dict[str, str] = {}
    for name, terms in topics.items():
        for term in terms:
            if homes.setdefault(spelling(term), name) != name:
                raise DataError(f"{path} lists '{term}' under both '{homes[spelling(term)]}' and '{name}'.")
    return topics


def topics_file(counts: Mapping[str, int], topic_of: Mapping[str, str]) -> str:
    """TOML that `read_topics` reads back to the same grouping, with the commonest first."""
    members: defaultdict[str, list[str]] = defaultdict(list)
    for term in sorted(counts, key=lambda term: (-counts[term], term)):
        members[topic_of[term]].append(term)
    lines = ["# Each line is a topic and its aspects. Move, rename or add, then give this file to --topics."]
    for name in sorted(members, key=lambda name: -sum(counts[term] for term in members[name])):
        label = name if regex.fullmatch("[A-Za-z0-9_-]+", name) else _quoted(name)
        lines.append(f"{label} = [{', '.join(map(_quoted, members[name]))}]")
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
