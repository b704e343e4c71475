"""Whose signature is this? Pooled vectors shortlist the signers, and full scores rank them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from statistics import mean

from paraph.decision.policy import LOWEST_RATE, Policy
from paraph.decision.rules import ONE_OF_SEVERAL
from paraph.errors import ParaphError, UnusableImage
from paraph.profile import Profile
from paraph.reasons import Reason
from paraph.registry.errors import NotFound
from paraph.registry.records import Candidate
from paraph.registry.signers.directory import active_references
from paraph.registry.signers.index import SignerIndex
from paraph.registry.signers.profiles import Profiles
from paraph.registry.signers.templates import StoredTemplates
from paraph.template import Template
from paraph.threads import single_threaded

SHORTLIST = 16
MAX_CANDIDATES = 100
MAX_SIGNATURES = 10
# The rate is calibrated on skilled forgers. One of them is as likely to pass as at least this many strangers.
STRANGERS_PER_FORGER = 300

# A warning costs only a look, so its rate is lax. It must not slow an import, so it compares few.
WARNING_RATE, WARNING_SHORTLIST, WARNING_REFERENCES = 0.05, 2, 3
MAX_INDEXED_AT_ENROLMENT = 20


class Identifier:
    def __init__(self, profiles: Profiles, templates: StoredTemplates) -> None:
        self._verifier, self._profiles, self._templates = profiles.verifier, profiles, templates
        self._index = SignerIndex(templates.database, self._verifier)

    @single_threaded()
    def identify(self, signatures: Sequence[Template], limit: int, *, progress: bool = False) -> list[Candidate]:
        """The likeliest signers of a document's signatures, each with the signature that suits them best."""
        if not isinstance(limit, int) or not 1 <= limit <= MAX_CANDIDATES:
            raise ParaphError(f"The limit must be a whole number from 1 to {MAX_CANDIDATES}, not {limit!r}.")
        if len(signatures) > MAX_SIGNATURES:
            advice = f"Give a page or a zone that holds at most {MAX_SIGNATURES}."
            raise UnusableImage(ONE_OF_SEVERAL.code, f"The document holds {len(signatures)} signatures. {advice}")
        self._index.complete(progress=progress)
        found = [each for one in signatures for each in self._candidates(one, max(limit, SHORTLIST), len(signatures))]
        best: dict[str, Candidate] = {}
        for candidate in sorted(found, key=lambda each: (-each.score, each.signer)):
            best.setdefault(candidate.signer, candidate)
        return list(best.values())[:limit]

    @single_threaded()
    def enrolled_elsewhere(self, signer: str, references: Sequence[Template]) -> list[Reason]:
        """A warning for each other ID under which the hand of these new references is on file."""
        self._index.complete(limit=MAX_INDEXED_AT_ENROLMENT)
        names, searched = self._index.nearest(references, WARNING_SHORTLIST)
        advice = "Check that one person is not enrolled twice, and that the images are the right ones."
        return [
            Reason("enrolled_elsewhere", f"The new references match those of {other!r}. {advice}")
            for other, profile in self._profiles_of([name for name in names if name != signer])
            if mean(self._score(each, profile) for each in references[:WARNING_REFERENCES])
            >= _threshold(profile, WARNING_RATE, searched)
        ]

    def _candidates(self, signature: Template, count: int, signatures: int) -> Iterator[Candidate]:
        names, searched = self._index.nearest([signature], count)
        for signer, profile in self._profiles_of(names):
            score = self._score(signature, profile)
            matches = score >= _threshold(profile, self._verifier.policy.false_accept, searched * signatures)
            yield Candidate(signer, score, matches, signature.ink.page, signature.ink.box)

    def _profiles_of(self, names: Sequence[str]) -> Iterator[tuple[str, Profile]]:
        with self._templates.database.reading() as connection:
            references = active_references(connection, names)
        for signer, ids in references.items():
            with suppress(NotFound):  # erased meanwhile
                yield signer, self._profiles.get(ids, self._templates)

    def _score(self, signature: Template, profile: Profile) -> float:
        return self._verifier.verify(signature, profile).signatures[0].score


def _threshold(profile: Profile, false_accept: float, comparisons: int) -> float:
    """Each comparison is a chance for a stranger to match, so they share the rate."""
    rate = max(false_accept / (1 + comparisons / STRANGERS_PER_FORGER), LOWEST_RATE)
    return profile.model.calibration.level(len(profile.references)).thresholds(Policy(rate, None))[1]
