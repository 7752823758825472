"""Selects the analyses of a Korean word that its context does not exclude.

A cost is a difference in Kiwi's log probability from the best alternative.
"""

from collections.abc import Callable, Mapping

from stepkey.kinds.text._hangul import Word, get_final_consonant

MAX_COST = 3.0
MAX_HOMOGRAPH_COST = 5.0  # Between stems with one surface form, as 사다 and 살다 in 산.
MAX_PROBED_COST = 12.0
MAX_MODIFIER_COST = 7.0  # For a verb before the noun that ends a phrase, as in 나는 새.
ELISION_BIAS = 5.0  # Kiwi's excess cost for a stem that has lost its final ㄹ, as in 아는.
# The maximum probe cost of a stem after each type of case particle. An object selects its verb.
MAX_PROBE_COSTS = {"JKO": 2.5, "JKB": 4.0, "JKS": 4.0}


def select_analyses(
    costs: Mapping[Word, float],
    previous_tag: str,
    precedes_final_noun: bool,
    probe: Callable[[Word], float],
) -> tuple[Word, ...]:
    """Return the plausible analyses among `costs`, the likeliest first.

    Kiwi scores a stem poorly in the forms that change it, so it prefers 나다 to 날다 in 나는. After
    a case particle (`previous_tag`), homographic stems are therefore compared by `probe`, which
    scores an analysis's stem in forms that leave it unchanged. `precedes_final_noun` is whether
    only a bare noun follows, which the word then probably modifies.
    """
    ranked = sorted(costs, key=costs.__getitem__)
    accepted = [word for word in ranked if costs[word] <= _get_max_cost(word, precedes_final_noun)]
    best_verb = next(filter(_starts_with_stem, accepted), None)
    if best_verb is None:
        return tuple(accepted)
    homographs: dict[str, Word] = {}
    for word in filter(_starts_with_stem, ranked):
        if len(word.morphemes) == len(best_verb.morphemes) and costs[word] <= MAX_PROBED_COST:
            homographs.setdefault(word.morphemes[0].form, word)
    if len(homographs) < 2 or previous_tag not in MAX_PROBE_COSTS:
        max_cost = min(costs[best_verb], MAX_COST) + MAX_HOMOGRAPH_COST
        alternatives = (word for word in homographs.values() if costs[word] <= max_cost)
        return tuple(dict.fromkeys([*accepted, *alternatives]))
    scores = {stem: probe(word) for stem, word in homographs.items()}
    min_score = max(scores.values()) - MAX_PROBE_COSTS[previous_tag]
    stems = sorted((s for s in scores if scores[s] >= min_score), key=lambda s: -scores[s])
    excluded = scores.keys() - stems
    kept = [
        word
        for word in accepted
        if not (_starts_with_stem(word) and word.morphemes[0].form in excluded)
    ]
    position = accepted.index(best_verb)
    verbs = (homographs[stem] for stem in stems)
    return tuple(dict.fromkeys([*kept[:position], *verbs, *kept[position:]]))


def _get_max_cost(word: Word, may_be_modifier: bool) -> float:
    """Return the highest cost at which the analysis `word` is accepted."""
    if not _starts_with_stem(word):
        return MAX_COST
    stem = word.morphemes[0].form
    has_elision = get_final_consonant(stem) == "ㄹ" and not word.written.startswith(stem)
    is_modifier = may_be_modifier and word.morphemes[-1].tag == "ETM"
    max_cost = MAX_MODIFIER_COST if is_modifier else MAX_COST
    return max_cost + ELISION_BIAS if has_elision else max_cost


def _starts_with_stem(word: Word) -> bool:
    return word.morphemes[0].tag in ("VV", "VA")
