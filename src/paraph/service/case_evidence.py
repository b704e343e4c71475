"""Find a logged case's signatures and references again, to draw them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from paraph.errors import UnusableImage
from paraph.explanation import SignatureEvidence
from paraph.profile import Profile
from paraph.registry import CRASHED, Case, NotFound, Registry, templates_at
from paraph.service.evidence import Compared, Evidence, draw_evidence
from paraph.template import Template
from paraph.verifier import Verifier


def case_evidence(registry: Registry, case: Case) -> Evidence:
    profiles = dict(_profiles(registry, case))
    try:
        image = viewable_image(registry, case)
    except NotFound:  # a batch logs rows that have no image
        return draw_evidence(None, None, (), profiles)
    try:
        signatures = [compared(registry.verifier, profiles, *each) for each in _found(registry.verifier, image, case)]
    except UnusableImage:
        signatures = []
    return draw_evidence(image, case.page, signatures, profiles)


def viewable_image(registry: Registry, case: Case) -> bytes:
    if CRASHED in case.reasons:
        raise NotFound(f"The file of case {case.id} has crashed a decoder, so it is not opened here. Download it.")
    return registry.cases.image(case.id)


def active_profile(registry: Registry, signer: str) -> Profile:
    return registry.profiles.get(tuple(each.id for each in registry.signers.get(signer).active), registry.templates)


def _profiles(registry: Registry, case: Case) -> Iterator[tuple[str, Profile]]:
    """From the references that were used or, where none were, from today's.

    They come in the order of the signatures, since an order by score would tell a reviewer which one is weak.
    """
    for signer in dict.fromkeys(filter(None, [*(each.signer for each in case.signatures), *case.signers])):
        with suppress(NotFound):
            used = case.references.get(signer)
            yield signer, registry.profiles.get(used, registry.templates) if used else active_profile(registry, signer)


def _found(verifier: Verifier, image: bytes, case: Case) -> Iterator[tuple[Template, str | None, str | None]]:
    """Each signature with its signer and field, in the order in which the case numbers them."""
    if not case.signatures:
        yield from ((each, case.signer, None) for each in verifier.extract_all(image, page=case.page, zone=case.zone))
        return
    templates = templates_at(verifier, image, case.page, case.zone, [(each.page, each.box) for each in case.signatures])
    yield from ((template, each.signer, each.field) for template, each in zip(templates, case.signatures, strict=True))


def compared(
    verifier: Verifier, profiles: Mapping[str, Profile], template: Template, signer: str | None, field: str | None
) -> Compared:
    if signer is None or signer not in profiles:
        return Compared(SignatureEvidence(template, None, None), None, field)
    return Compared(verifier.explain(template, profiles[signer]).signatures[0], signer, field)
