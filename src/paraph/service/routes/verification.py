from typing import Annotated, Any, ClassVar

from fastapi import APIRouter, File, HTTPException, UploadFile
from pydantic import Field, Json

from paraph.decision.forms import Form
from paraph.errors import ParaphError
from paraph.registry import Registry, Role
from paraph.service.context import Key, Meters, Scorers, Submitter
from paraph.service.forms import FOR_EACH, ONE_IMAGE, ZONE, PageOrBlank, Place, ZoneText, reference_images, table
from paraph.service.stateless import Against, Trial, Verification, check_form, compare, try_form, try_signature
from paraph.service.uploads import UploadRoute

router = APIRouter(prefix="/v1", tags=["Verification"], route_class=UploadRoute, dependencies=ONE_IMAGE)


class Question(Place):
    WHOSE: ClassVar[tuple[str, ...]] = "signer", "reference", "form", "fields"

    image: UploadFile = Field(description="The questioned signature, or a document that holds it.")
    signer: list[str] = Field([], description="A signer on file. Repeat it for a joint account.")
    reference: list[UploadFile] = Field([], description="Genuine signatures, in place of `signer`.")
    reference_page: list[PageOrBlank] = Field([], description=f"The references' page. {FOR_EACH}")
    reference_zone: list[ZoneText] = Field([], description=f"Where to look in them: {ZONE} {FOR_EACH}")
    form: UploadFile | None = Field(None, description="In place of `signer`: a form's CSV file.")
    fields: Json[list[dict[str, Any]]] = Field([], description="Or its rows, as a JSON list of objects.")

    def check(self) -> None:
        if sum(bool(getattr(self, name)) for name in self.WHOSE) != 1:
            raise ParaphError(f"Say whose signature this should be: send one of `{'`, `'.join(self.WHOSE)}`.")
        if (self.form or self.fields) and (self.page or self.zone):
            raise ParaphError("The form says where to look. Leave out the page and the zone.")

    def read_form(self) -> Form | None:
        if self.form:
            return Form.read(table(self.form))
        return Form.from_rows(self.fields) if self.fields else None

    def against(self) -> Against:
        if self.signer:
            return self.signer[0]
        return reference_images(self.reference, self.reference_page, self.reference_zone)


class Item(Question):
    WHOSE = (*Question.WHOSE, "account")

    account: str | None = Field(None, description="In place of `signer`: an account, whose mandate must be met.")
    amount: str | None = Field(None, description="Such as `1234.50`. Without it, the strictest rule applies.")
    date: str | None = Field(None, description="The item's date, such as `2026-03-31`. By default today.")
    others: list[str] = Field([], description="Who else may have signed, such as a household. Never accepted.")
    election: str | None = Field(None, description="In an election, each signer may have one accepted item.")
    label: str | None = Field(None, description="Your own name for the item.")
    source: str | None = Field(None, description="Its scanner or branch, for the dashboard's trends.")
    review: bool = Field(False, description="Have a person decide, whatever the score.")

    def check(self) -> None:
        super().check()
        if self.reference and (given := [name for name, value in self.for_the_log().items() if value]):
            name = given[0].removeprefix("force_")
            raise ParaphError(f"`{name}` belongs to a logged case. Enrol the references, and send `signer`.")

    def for_the_log(self) -> dict[str, Any]:
        names = {"account", "amount", "date", "others", "election", "label", "source"}
        return self.model_dump(include=names) | {"force_review": self.review}


@router.post("/verify")
def verify(
    item: Annotated[Item, File()], caller: Submitter, workers: Scorers, meters: Meters, key: Key = None
) -> Verification:
    """Decide on one item.

    Against a `signer`, an `account` or a form that names signers, the case is in the log before the answer is
    sent. Against references in the request, nothing is stored; nor with a form that names nobody, unless a field
    such as `label` asks for a case. An image that cannot be read gets the decision `unusable`, with status 200.
    """
    item.check()
    image, form, logged = item.image.file.read(), item.read_form(), item.for_the_log()
    if item.reference:
        answer = workers.run(compare, image, item.against(), item.page, item.sides)
    elif form and not (form.signers or any(logged.values())):
        answer = workers.run(check_form, image, form)
    else:
        logged |= {"form": form, "page": item.page, "zone": item.sides, "key": key, "by": caller.name}
        case = workers.run(Registry.verify, image, item.signer or None, **logged)
        answer = Verification(**vars(case.result), case=case.id, signer=case.signer, signed_by=case.signed_by)
    meters.decisions.labels(answer.decision).inc()
    return answer


@router.post("/explain")
def explain(question: Annotated[Question, File()], caller: Submitter, workers: Scorers) -> Trial:
    """Try a signature and get the pictures that show why. Nothing is stored.

    The answer shows the references, so only an admin may name a signer on file.
    """
    question.check()
    form = question.read_form()
    if (question.signer or (form and form.signers)) and caller.role != Role.ADMIN:
        raise HTTPException(403, "Only an admin may see a signer's references. Use /v1/verify, or send your own.")
    if form:
        return workers.run(try_form, question.image.file.read(), form)
    if len(question.signer) > 1:
        raise ParaphError("An explanation is for one signer. Ask for each in turn.")
    return workers.run(try_signature, question.image.file.read(), question.against(), question.page, question.sides)
