"""The kinds of labelled signature, and what people call them."""

from enum import StrEnum


class Kind(StrEnum):
    GENUINE = "genuine"
    SIMPLE = "simple"
    SKILLED = "skilled"


# A forgery of no stated kind counts as skilled, as it does in the public corpora.
KIND_WORDS = {
    **dict.fromkeys(["genuine", "original", "originals", "real", "reference", "references"], Kind.GENUINE),
    **dict.fromkeys(["simple", "simple forgery", "simple forgeries"], Kind.SIMPLE),
    **dict.fromkeys(["skilled", "skilled forgery", "skilled forgeries"], Kind.SKILLED),
    **dict.fromkeys(["forg", "forged", "forgery", "forgeries", "fake"], Kind.SKILLED),
}
