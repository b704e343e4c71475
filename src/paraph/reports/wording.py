"""Scores and policies in plain words, for every page that shows one."""

from paraph.decision.policy import Policy


def shown_score(score: float, bound: float) -> str:
    """The score, capped at what the calibration's trials can support."""
    sign = "" if abs(score) <= bound else "≥ " if score > 0 else "≤ "
    return sign + signed(max(-bound, min(score, bound)), 1)


def score_meaning(score: float, bound: float) -> str:
    ratio = float(f"{10 ** round(min(abs(score), bound), 1):.2g}")
    if ratio < 1.5:
        return "This likeness is about as probable for a genuine signature as for a skilled forgery."
    kinds = ["a genuine signature", "a skilled forgery"]
    favoured, other = kinds if score > 0 else reversed(kinds)
    about = "at least" if abs(score) > bound else "about"
    return f"This likeness is {about} {ratio:,.12g} times as probable for {favoured} as for {other}."


def policy_meaning(policy: Policy) -> str:
    rejects = f"about {percent(policy.false_reject)} of genuine signatures" if policy.false_reject else "nothing"
    return f"Let about {percent(policy.false_accept)} of skilled forgeries pass, and reject {rejects}"


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def signed(value: float, decimals: int) -> str:
    text = f"{value:+.{decimals}f}"
    return text.replace("-", "\N{MINUS SIGN}") if float(text) else text[1:]
