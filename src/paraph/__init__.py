"""Paraph tells whether a scanned signature was made by the person whose references are on file."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from paraph.decision.forms import Field, Form
    from paraph.decision.policy import Policy
    from paraph.decision.result import Decision, FieldResult, Result, SignatureResult
    from paraph.errors import ParaphError, SeveralHands, UnusableImage
    from paraph.ink.box import Box
    from paraph.ink.find import locate
    from paraph.profile import Profile
    from paraph.reasons import Reason
    from paraph.references import ReferenceImage
    from paraph.registry import Registry
    from paraph.template import Template
    from paraph.verifier import Verifier, verify

__version__ = "0.1.0"
__all__ = [
    "Box",
    "Decision",
    "Field",
    "FieldResult",
    "Form",
    "ParaphError",
    "Policy",
    "Profile",
    "Reason",
    "ReferenceImage",
    "Registry",
    "Result",
    "SeveralHands",
    "SignatureResult",
    "Template",
    "UnusableImage",
    "Verifier",
    "locate",
    "verify",
]

# Loaded on first use, so that `import paraph` and `paraph --help` are instant.
_HOMES = {
    "Box": "ink.box",
    "Decision": "decision.result",
    "Field": "decision.forms",
    "FieldResult": "decision.result",
    "Form": "decision.forms",
    "ParaphError": "errors",
    "Policy": "decision.policy",
    "Profile": "profile",
    "Reason": "reasons",
    "ReferenceImage": "references",
    "Registry": "registry",
    "Result": "decision.result",
    "SeveralHands": "errors",
    "SignatureResult": "decision.result",
    "Template": "template",
    "UnusableImage": "errors",
    "Verifier": "verifier",
    "locate": "ink.find",
    "verify": "verifier",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'paraph' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"paraph.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
