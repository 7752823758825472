"""Asks for one item of a list, where the list is to be answered as a choice.

Whole lists as options reveal the answer by their similarity, and the count by their length.
Instead, the options are items of the right list, and one of them is asked for at random.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from stepkey.answers.sequence import SequenceType, iterate_items
from stepkey.expressions.values import Value, get_first_alternative, is_constant
from stepkey.problem.item import ExamItem, Part, build_item
from stepkey.problem.random_source import RandomSource

MIN_SAMPLES_FOR_CONSTANT = 8

type ItemPath = tuple[int, ...]


def ask_list_items(
    item: ExamItem,
    lists: Sequence[Part],
    rng: RandomSource,
    option_count: int,
    samples: Sequence[ExamItem] = (),
) -> ExamItem:
    """Return `item` with each part in `lists` replaced by a choice of one of its items.

    `samples` are other draws of the same question.
    """
    new_names, options = {}, {}
    for part in lists:
        candidates = _select_items(item, part, rng, option_count, samples)
        if len(candidates) > 1:
            path, _ = rng.pick(candidates)
            name = new_names[part.name] = ".".join((part.name, *map(str, path)))
            options[name] = rng.shuffled([value for _, value in candidates])
    if not new_names:
        return item
    names = [new_names.get(name, name) for name in item.part_names]
    rebuilt = build_item(item.problem, names, item.precision)
    return rebuilt.with_parts(
        replace(new, points=old.points).with_options(options[new.name])
        if new.name in options
        else old
        for old, new in zip(item.parts, rebuilt.parts, strict=True)
    )


def _find_max_position(
    item: ExamItem, length: int, samples: Sequence[ExamItem], option_count: int
) -> int:
    """Return the last position that rules out no plausible answer to a part that asks for `length`.

    The plausible answers are that part's options, and its answers in `samples`.
    """
    lengths = [
        value
        for index, part in enumerate(item.parts)
        if part.answer == length
        for value in (*part.options, *(sample.parts[index].answer for sample in samples))
    ]
    min_length = min((int(value) for value in lengths if is_constant(value)), default=length)
    return max(min_length, option_count)


def _find_constant_items(
    part_index: int, samples: Sequence[ExamItem], from_end: bool
) -> set[tuple[ItemPath, Value]]:
    """Return the items that are the same on every draw, such as the origin of an ROC curve."""
    if len(samples) < MIN_SAMPLES_FOR_CONSTANT:
        return set()
    answers = (sample.parts[part_index].answer for sample in samples)
    lists = (get_first_alternative(answer) for answer in answers)
    return set.intersection(*(set(iterate_items(each, from_end=from_end)) for each in lists))


def _select_items(
    item: ExamItem, part: Part, rng: RandomSource, count: int, samples: Sequence[ExamItem]
) -> list[tuple[ItemPath, Value]]:
    """Return up to `count` distinct items, from positions at which known mistakes show."""
    assert isinstance(part.answer_type, SequenceType)
    item_type, step, solver = part.answer_type.item_type, item.trace.steps[part.name], item.solver
    answer = get_first_alternative(part.answer)
    max_position = _find_max_position(item, len(dict(iterate_items(answer))), samples, count)
    mistaken_answers = [
        solver.get_mistaken_answers(mistake).get(part.name, answer) for mistake in solver.mistakes
    ]
    mistaken_values = [[value for _, value in iterate_items(each)] for each in mistaken_answers]

    def count_omissions(value: Value) -> int:
        return sum(value not in values for values in mistaken_values)

    def count_reachable_omissions(from_end: bool) -> int:
        entries = iterate_items(answer, from_end=from_end)
        return sum(count_omissions(v) for path, v in entries if abs(path[0]) <= max_position)

    # Positions count from the side on which mistakes change more items within `max_position`.
    from_end = solver.can_ask_from_end(part.name) and max(
        (False, True), key=count_reachable_omissions
    )
    constant_items = _find_constant_items(item.part_names.index(part.name), samples, from_end)
    items = {
        path: value
        for path, value in iterate_items(answer, from_end=from_end)
        if len(step.get_items(path)) == 1 and (path, value) not in constant_items
    }
    mistaken_lists = [dict(iterate_items(each, from_end=from_end)) for each in mistaken_answers]

    def rank_path(path: ItemPath) -> tuple[bool, bool, int]:
        values = (mistaken.get(path, items[path]) for mistaken in mistaken_lists)
        mismatch_count = sum(value != items[path] for value in values)
        return abs(path[0]) > max_position, not count_omissions(items[path]), -mismatch_count

    selected: dict[Hashable, tuple[ItemPath, Value]] = {}
    for path in sorted(rng.shuffled(list(items)), key=rank_path):
        if len(selected) == count or (len(selected) > 1 and abs(path[0]) > max_position):
            break
        selected.setdefault(
            item_type.get_written_form(items[path], item.precision), (path, items[path])
        )
    return list(selected.values())
