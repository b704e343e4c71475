"""Profiles built from stored references, with the recent ones kept in memory."""

import threading
from collections import OrderedDict
from contextlib import suppress

from paraph.errors import UnusableImage
from paraph.profile import Profile
from paraph.registry.errors import NotFound
from paraph.registry.signers.pinning import template_at
from paraph.registry.signers.templates import TemplateSource
from paraph.template import Template
from paraph.verifier import Verifier

ReferenceIds = tuple[int, ...]
MAX_TEMPLATES = 640


class Profiles:
    """A profile is found by its references' numbers, so a change to the signer can never leave a stale one.

    It is kept from its second use on. Most signers come once in a day, and keeping theirs only churns memory.
    """

    def __init__(self, verifier: Verifier) -> None:
        self.verifier = verifier
        self._recent: OrderedDict[ReferenceIds, Profile | None] = OrderedDict()
        self._held = 0
        self._lock = threading.Lock()

    def holds(self, ids: ReferenceIds) -> bool:
        return self._recent.get(ids) is not None

    def clear(self) -> None:
        with self._lock:
            self._recent.clear()
            self._held = 0

    def get(self, ids: ReferenceIds, source: TemplateSource) -> Profile:
        with self._lock:
            if profile := self._recent.get(ids):
                self._recent.move_to_end(ids)
                return profile
        if not (named := load_templates(self.verifier, ids, source)):
            raise NotFound("The signer has no reference that this model can use. Enrol new ones.")
        profile = self.verifier.enroll([template for _, template in named], names=[name for name, _ in named])
        with self._lock:
            self._held += 0 if ids in self._recent else len(ids)
            self._recent[ids] = profile if ids in self._recent else None
            while self._held > MAX_TEMPLATES:
                self._held -= len(self._recent.popitem(last=False)[0])
        return profile


def load_templates(verifier: Verifier, ids: ReferenceIds, source: TemplateSource) -> list[tuple[str, Template]]:
    """Each reference's name and template, in order of enrolment."""
    named, made = [], {}
    for number, material in sorted(source.fetch(ids).items()):
        if material.cached:
            named.append((material.name, Template.from_bytes(material.data)))
            continue
        with suppress(UnusableImage):  # a later version may refuse what an earlier one enrolled
            template = template_at(verifier, material.data, material.page, material.zone, material.box)
            named.append((material.name, template))
            made[number] = template.to_bytes()
    if made:
        source.keep(made)
    return named
