"""Scores and policies in plain words, for every page that shows one."""

from datetime import UTC, datetime

from paraph.decision.policy import Policy

# The verbal scale of ENFSI, by the likelihood ratio that each step exceeds.
VERBAL_SCALE = {
    1_000_000: "extremely strong",
    10_000: "very strong",
    1000: "strong",
    100: "moderately strong",
    10: "moderate",
    2: "weak",
}
FOOTER = "A score is evidence, not proof. This file shows signatures: guard it as you would the originals."
LIMITS = (
    "This is an automatic comparison of images, and not the opinion of a document examiner. It sees nothing of the "
    "paper, the ink or the pen's pressure, and cannot tell an original from a good reproduction.",
    "The likelihood ratio weighs two propositions: the signer wrote the signature, or someone imitated it with care. "
    "It is not the probability that either is true, which depends on the rest of the case.",
    "The references are taken to be genuine. Illness, age, haste, disguise or another pen can make a genuine signature "
    "differ from them.",
    "The ratio and the policy's rates come from trials on other signers, and may not hold for another script, scanner "
    "or kind of document.",
)


def shown_score(score: float, bound: float) -> str:
    """The score, capped at what the calibration's trials can support."""
    sign = "" if abs(score) <= bound else "≥ " if score > 0 else "≤ "
    return sign + signed(max(-bound, min(score, bound)), 1)


def score_meaning(score: float, bound: float) -> str:
    ratio = _ratio(score, bound)
    if ratio < 1.5:
        return "This likeness is about as probable for a genuine signature as for a skilled forgery."
    kinds = ["a genuine signature", "a skilled forgery"]
    favoured, other = kinds if score > 0 else reversed(kinds)
    about = "at least" if abs(score) > bound else "about"
    return f"This likeness is {about} {ratio:,.12g} times as probable for {favoured} as for {other}."


def verbal_support(score: float, bound: float) -> str:
    strength = next((words for above, words in VERBAL_SCALE.items() if _ratio(score, bound) > above), None)
    if strength is None:
        return "On the ENFSI scale, this supports neither the signer nor someone else as its writer."
    favoured, other = ("the signer", "someone else")[:: 1 if score > 0 else -1]
    return f"On the ENFSI scale, this is {strength} support for {favoured}, rather than {other}, as its writer."


def policy_meaning(policy: Policy) -> str:
    rejects = f"about {percent(policy.false_reject)} of genuine signatures" if policy.false_reject else "nothing"
    return f"Let about {percent(policy.false_accept)} of skilled forgeries pass, and reject {rejects}"


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def signed(value: float, decimals: int) -> str:
    text = f"{value:+.{decimals}f}"
    return text.replace("-", "\N{MINUS SIGN}") if float(text) else text[1:]


def in_hundred(count: int) -> str:
    return f"{'fewer than 1' if count == 0 else 'more than 99' if count == 100 else f'about {count}'} in 100"


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _ratio(score: float, bound: float) -> float:
    """In favour of the likelier proposition, capped and rounded as the score is shown."""
    return float(f"{10 ** round(min(abs(score), bound), 1):.2g}")
