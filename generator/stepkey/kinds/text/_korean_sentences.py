"""Samples short Korean sentences from the lexicon."""

from stepkey.kinds._data import load_data
from stepkey.kinds.text import _korean_lexicon as lexicon
from stepkey.kinds.text._hangul import Word
from stepkey.problem import RandomSource


def sample_sentence(rng: RandomSource, setting: str, stem_class: str) -> str:
    """Return a sentence whose last verb is of `stem_class`, in two clauses if irregular."""
    words = [*_sample_subject(rng, setting), *_sample_adverbials(rng)]
    if stem_class == "irregular":
        first_frame = rng.pick(lexicon.load_verb_frames(setting, rng.pick(["plain", "contracted"])))
        rng.require(first_frame.particle == "을")  # A location requires 가서, not 가고.
        words += [
            lexicon.build_noun(rng.pick(first_frame.nouns), first_frame.particle),
            lexicon.build_connective_verb(first_frame.stem),
        ]
    last_frame = rng.pick(lexicon.load_verb_frames(setting, stem_class))
    words.append(lexicon.build_noun(rng.pick(last_frame.nouns), last_frame.particle))
    words.append(lexicon.build_past_verb(last_frame.stem, rng.pick(lexicon.PAST_ENDINGS)))
    rng.require(len(set(words)) == len(words))
    return " ".join(word.written for word in words) + "."


def _sample_adverbials(rng: RandomSource) -> list[Word]:
    """Return 0 to 3 of a day, a time and an adverb, so that the counts vary between papers."""
    data, count = load_data("morphemes"), rng.between(0, 3)
    adverbs = data["adverbs" if count == 1 else "adverbs_after_time"]
    words = [
        lexicon.build_bare_word(rng.pick(data["days"].split()), "MAG"),
        lexicon.build_noun(rng.pick(data["times"].split()), "에"),
        lexicon.build_bare_word(rng.pick(adverbs.split()), "MAG"),
    ]
    return [words[index] for index in sorted(rng.sample(range(len(words)), count))]


def _sample_subject(rng: RandomSource, setting: str) -> list[Word]:
    data = load_data("morphemes")
    noun = rng.pick(data[setting]["subjects"].split())
    plural = noun in data["plurals"].split() and rng.chance(0.4)
    has_possessive = noun in data["family"].split() and rng.chance(0.4)
    subject = lexicon.build_noun(noun, rng.pick(["이", "은", "도"]), plural)
    return [lexicon.build_bare_word("우리", "NP"), subject] if has_possessive else [subject]
