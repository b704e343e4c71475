from typing import Annotated

from fastapi import APIRouter, File, HTTPException, UploadFile
from pydantic import Field

from paraph.errors import ParaphError
from paraph.registry import Registry, Role
from paraph.service.context import Key, Meters, Scorers, Submitter
from paraph.service.forms import FOR_EACH, ONE_IMAGE, ZONE, PageOrBlank, Place, ZoneText, reference_images
from paraph.service.stateless import Against, Trial, Verification, compare, try_signature
from paraph.service.uploads import UploadRoute

router = APIRouter(prefix="/v1", tags=["Verification"], route_class=UploadRoute, dependencies=ONE_IMAGE)


class Question(Place):
    image: UploadFile = Field(description="The questioned signature, or a document that holds it.")
    signer: list[str] = Field([], description="A signer on file. Repeat it for a joint account.")
    reference: list[UploadFile] = Field([], description="Genuine signatures, in place of `signer`.")
    reference_page: list[PageOrBlank] = Field([], description=f"The references' page. {FOR_EACH}")
    reference_zone: list[ZoneText] = Field([], description=f"Where to look in them: {ZONE} {FOR_EACH}")

    def check(self) -> None:
        if bool(self.signer) == bool(self.reference):
            raise ParaphError("Say whose signature this should be: send `signer`, or else `reference` files.")

    def against(self) -> Against:
        return (
            self.signer[0]
            if self.signer
            else reference_images(self.reference, self.reference_page, self.reference_zone)
        )


class Item(Question):
    label: str | None = Field(None, description="Your own name for the item.")
    review: bool = Field(False, description="Have a person decide, whatever the score.")


@router.post("/verify")
def verify(
    item: Annotated[Item, File()], caller: Submitter, workers: Scorers, meters: Meters, key: Key = None
) -> Verification:
    """Decide on one signature.

    Against a `signer`, the case is in the log before the answer is sent. Against references in the request,
    nothing is stored. An image that cannot be read gets the decision `unusable`, with status 200.
    """
    item.check()
    image = item.image.file.read()
    if item.signer:
        case = workers.run(
            Registry.verify,
            image,
            item.signer,
            page=item.page,
            zone=item.sides,
            force_review=item.review,
            label=item.label,
            key=key,
            by=caller.name,
        )
        answer = Verification(**vars(case.result), case=case.id, signer=case.signer, signed_by=case.signed_by)
    elif item.review or item.label:
        raise ParaphError("`review` and `label` belong to a logged case. Enrol the references, and send `signer`.")
    else:
        answer = workers.run(compare, image, item.against(), item.page, item.sides)
    meters.decisions.labels(answer.decision).inc()
    return answer


@router.post("/explain")
def explain(question: Annotated[Question, File()], caller: Submitter, workers: Scorers) -> Trial:
    """Try a signature and get the pictures that show why. Nothing is stored.

    The answer shows the references, so only an admin may name a `signer`.
    """
    question.check()
    if question.signer and caller.role != Role.ADMIN:
        raise HTTPException(403, "Only an admin may see a signer's references. Use /v1/verify, or send your own.")
    if len(question.signer) > 1:
        raise ParaphError("An explanation is for one signer. Ask for each in turn.")
    return workers.run(try_signature, question.image.file.read(), question.against(), question.page, question.sides)
