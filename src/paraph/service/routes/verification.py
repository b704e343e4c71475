import base64
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, File, HTTPException, Request, UploadFile
from pydantic import Field

from paraph.decision.result import Result
from paraph.errors import ParaphError
from paraph.profile import Profile
from paraph.reasons import Reason
from paraph.registry import Registry, Role
from paraph.reports.scale import score_scale
from paraph.reports.verification import HEADLINES
from paraph.reports.wording import score_meaning, shown_score
from paraph.service.context import SCORING, Key, Meters, Store, Submitter
from paraph.service.evidence import MOST_SHOWN, Evidence, draw_evidence
from paraph.service.forms import Place, file_name


async def _one_image(request: Request) -> None:
    if len((await request.form()).getlist("image")) > 1:
        raise ParaphError("A request questions one image. Send each in a request of its own.")


router = APIRouter(prefix="/v1", tags=["Verification"], dependencies=[Depends(_one_image), *SCORING])


class Question(Place):
    image: UploadFile = Field(description="The questioned signature, or a document that holds it.")
    signer: list[str] = Field([], description="A signer on file. Repeat it for a joint account.")
    reference: list[UploadFile] = Field([], description="Genuine signatures, in place of `signer`.")

    def check(self) -> None:
        if bool(self.signer) == bool(self.reference):
            raise ParaphError("Say whose signature this should be: send `signer`, or else `reference` files.")


class Item(Question):
    label: str | None = Field(None, description="Your own name for the item.")
    review: bool = Field(False, description="Have a person decide, whatever the score.")


@dataclass(frozen=True)
class Verification(Result):
    """`score` is the log10 likelihood ratio of genuine against skilled forgery, or null if unusable.

    `case` is the number in the log, and `signer` the best match. `warnings` concern references in the request.
    """

    case: int | None = None
    signer: str | None = None
    warnings: tuple[Reason, ...] = ()


@dataclass(frozen=True)
class Standing:
    """A score as a report shows it: capped, put in words, and drawn among the calibration's scores."""

    text: str
    meaning: str
    scale: str


@dataclass(frozen=True)
class Trial:
    result: Verification
    headline: str
    standing: Standing | None
    evidence: Evidence


@router.post("/verify")
def verify(
    item: Annotated[Item, File()], caller: Submitter, store: Store, meters: Meters, key: Key = None
) -> Verification:
    """Decide on one signature.

    Against a `signer`, the case is in the log before the answer is sent. Against references in the request,
    nothing is stored. An image that cannot be read gets the decision `unusable`, with status 200.
    """
    item.check()
    image, page, zone = item.image.file.read(), item.page, item.sides
    if item.signer:
        case = store.verify(
            image,
            item.signer,
            page=page,
            zone=zone,
            force_review=item.review,
            label=item.label,
            key=key,
            by=caller.name,
        )
        answer = Verification(**vars(case.result), case=case.id, signer=case.signer)
    elif item.review or item.label:
        raise ParaphError("`review` and `label` belong to a logged case. Enrol the references, and send `signer`.")
    else:
        profile = _uploaded_profile(store, item.reference)
        result = store.verifier.verify(image, profile, page=page, zone=zone)
        answer = Verification(**vars(result), warnings=profile.warnings)
    meters.decisions.labels(answer.decision).inc()
    return answer


@router.post("/explain")
def explain(question: Annotated[Question, File()], caller: Submitter, store: Store) -> Trial:
    """Try a signature and get the pictures that show why. Nothing is stored.

    The answer shows the references, so only an admin may name a `signer`.
    """
    question.check()
    if question.signer and caller.role != Role.ADMIN:
        raise HTTPException(403, "Only an admin may see a signer's references. Use /v1/verify, or send your own.")
    profile = (
        _stored_profile(store, question.signer) if question.signer else _uploaded_profile(store, question.reference)
    )
    image = question.image.file.read()
    explanation = store.verifier.explain(image, profile, page=question.page, zone=question.sides)
    result, level, standing = explanation.result, explanation.level, None
    if (score := result.score) is not None:
        # As an image, the drawing inherits no typeface from the page.
        drawing = str(score_scale(score, level, result.policy)).replace("<svg", '<svg font-family="sans-serif"', 1)
        scale = f"data:image/svg+xml;base64,{base64.b64encode(drawing.encode()).decode()}"
        standing = Standing(shown_score(score, level.bound), score_meaning(score, level.bound), scale)
    references = list(zip(profile.names, profile.references, strict=True))[-MOST_SHOWN:]
    evidence = draw_evidence(image, question.page, explanation, references)
    return Trial(
        Verification(**vars(result), warnings=profile.warnings), HEADLINES[result.decision], standing, evidence
    )


def _uploaded_profile(store: Registry, uploads: list[UploadFile]) -> Profile:
    return store.verifier.enroll([each.file for each in uploads], names=list(map(file_name, uploads)))


def _stored_profile(store: Registry, signers: list[str]) -> Profile:
    if len(signers) > 1:
        raise ParaphError("An explanation is for one signer. Ask for each in turn.")
    return store.profiles.get(tuple(each.id for each in store.signers.get(signers[0]).active), store.templates)
