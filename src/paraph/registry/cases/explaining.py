"""The evidence for a logged case, drawn afresh from its image and the references that were used then."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from paraph.decision.result import SignatureResult
from paraph.explanation import Explanation
from paraph.profile import Profile
from paraph.registry.errors import NotFound
from paraph.registry.records import Case
from paraph.registry.signers.pinning import templates_at
from paraph.registry.signers.profiles import ReferenceIds
from paraph.verifier import Verifier

ProfileOf = Callable[[ReferenceIds], Profile]


def explain_case(verifier: Verifier, case: Case, image: bytes, profile_of: ProfileOf) -> Explanation:
    """All the signatures that were scored. The one that gave the case its score is the `questioned` one."""
    profile, policy = profile_of(case.reference_ids), case.result.policy
    scored = [each for each in case.signatures if each.score is not None]
    if not scored:
        return Explanation(case.result, None, profile, verifier.model.calibration.level(len(profile.references)), None)
    templates = templates_at(verifier, image, case.page, case.zone, [(each.page, each.box) for each in scored])
    whole = verifier.explain(templates, profile, policy=policy)
    evidence = list(whole.signatures)
    for index, each in enumerate(scored):
        if (case.mandate or each.field) and each.signer != case.signer and each.signer in case.references:
            with suppress(NotFound):  # they may have been erased
                own = verifier.explain(templates[index], profile_of(case.references[each.signer]), policy=policy)
                evidence[index] = replace(own.signatures[0], copied=None)  # which would count in another profile
    places = [(each.page, each.box) for each in scored]
    place = case.result.page, case.result.box
    main = evidence[places.index(place) if place in places else 0]
    whole = replace(whole, result=case.result, signatures=tuple(evidence))
    return replace(whole, questioned=main.template, match_map=main.match_map, copied=main.copied)


def explain_signature(verifier: Verifier, case: Case, index: int, image: bytes, profile_of: ProfileOf) -> Explanation:
    """One signature alone, against the person whom it resembles most."""
    if not 0 <= index < len(case.signatures):
        raise NotFound(f"Case {case.id} has {len(case.signatures)} signatures, counted from 0.")
    each = case.signatures[index]
    if each.score is None or each.signer not in case.references:
        raise NotFound(f"This signature of case {case.id} was compared with no references.")
    profile = profile_of(case.references[each.signer])
    (template,) = templates_at(verifier, image, case.page, case.zone, [(each.page, each.box)])
    logged = SignatureResult(each.page, each.box, each.score, each.decision, each.reasons)
    result = replace(case.result, **vars(logged), references=len(profile.references), signatures=(logged,), fields=())
    return replace(verifier.explain(template, profile, policy=result.policy), result=result)
