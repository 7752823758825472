"""Determines which of the user's labels is the positive class."""

from collections.abc import Sequence

from stepkey.problem import InputError, Text
from stepkey.problem.categories import normalize_label

MAX_DISPLAYED_LABELS = 12
DEFAULT_POSITIVE_LABELS = ("1", "+", "true", "t", "yes", "y", "positive", "pos", "p", "양성")
DEFAULT_NEGATIVE_LABELS = ("0", "-1", "-", "false", "f", "no", "negative", "neg", "n", "음성")


def resolve_positive_label(labels: Sequence[str], explicit_label: str | None) -> str:
    """Return `explicit_label`, or else the conventional positive label.

    Raises InputError if `explicit_label` is not in `labels`, or if the default is ambiguous.
    """
    if explicit_label is not None:
        if explicit_label not in labels:
            raise (
                InputError("absent", label=explicit_label)
                .with_suggestion("", labels)
                .with_location("positive")
            )
        return explicit_label
    candidates = (label for label in labels if normalize_label(label) in DEFAULT_POSITIVE_LABELS)
    positive = next(candidates, DEFAULT_POSITIVE_LABELS[0])
    others = {normalize_label(label) for label in labels if label != positive}
    if len(others) > 1 or not (positive in labels or others <= set(DEFAULT_NEGATIVE_LABELS)):
        raise InputError("which_positive").with_suggestion("", labels)
    return positive


def check_binary_labels(
    positive: str, classes: Sequence[str] | None, *label_lists: Sequence[str]
) -> None:
    """Raise InputError for a label that is not in `classes`, or that probably means `positive`.

    Without `classes`, a third label is suspect if it is another conventional name for a positive
    (`yes` beside `1`), or if it occurs only in a list that lacks `positive`.
    """
    labels = list(dict.fromkeys(label for label_list in label_lists for label in label_list))
    if classes:
        for label in labels:
            if label not in classes:
                raise InputError("unlisted", label=label).with_suggestion(label, classes)
        return
    if len(labels) < 3:
        return
    with_positive = {
        label for label_list in label_lists if positive in label_list for label in label_list
    }
    for label in labels:
        are_synonyms = {normalize_label(label), normalize_label(positive)} <= set(
            DEFAULT_POSITIVE_LABELS
        )
        if label != positive and (are_synonyms or label not in with_positive):
            raise InputError("stray_label", label=label, positive=positive)


def describe_negative_labels(positive: str, labels: Sequence[str]) -> list[Text]:
    """Return the sentence that lists the negative labels, if there are several."""
    negatives = [label for label in dict.fromkeys(labels) if label != positive]
    displayed = negatives[:MAX_DISPLAYED_LABELS]
    if len(negatives) > MAX_DISPLAYED_LABELS:
        displayed.append("…")
    return [Text("pose.one_against_rest", labels=displayed)] if len(negatives) > 1 else []
