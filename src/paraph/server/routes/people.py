"""People, their references and the audit trail."""

from typing import Annotated

from fastapi import Query, Response

from paraph import explanation
from paraph.server import answers, forms
from paraph.server.bodies import described
from paraph.server.calls import REPEATABLE, Admin, Limit, Reviewer, Segment, section

PERSON = "/people/{person}"
REFERENCE = PERSON + "/references/{reference_id}"

router = section("People")


class Png(Response):
    media_type = "image/png"


@router.get("/people")
async def list_people(
    call: Reviewer,
    containing: str | None = None,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Limit = 100,
) -> list[str]:
    """The enrolled ids, in order. Role: review."""
    return await call.look(
        lambda: call.registry.people(containing=containing, offset=offset, limit=limit)
    )


@router.get(PERSON)
async def show_person(call: Reviewer, person: Segment) -> answers.Person:
    """One person and their references. Role: review."""
    return answers.Person.model_validate(await call.look(lambda: call.registry.show(person)))


@router.delete(PERSON, status_code=204, response_class=Response, openapi_extra=REPEATABLE)
async def erase(call: Admin, person: Segment) -> None:
    """Erase a person with their references, questioned images and notes. Role: admin."""
    await call.look(lambda: call.registry.erase(person, **call.acting()))


@router.post(PERSON + "/references", openapi_extra=described(forms.Enrol) | REPEATABLE)
async def enroll(call: Admin, person: Segment) -> answers.Enrolment:
    """Enrol a person, or add to their references. One bad file stores nothing. Role: admin."""
    form = await call.read(forms.Enrol)
    enrolment = await call.work(
        lambda: call.registry.enroll(
            person,
            forms.sources(form.signatures),
            forms.sources(form.forgeries),
            signed=form.signed,
            page=form.page,
            box=form.box,
            **call.acting(form),
        ),
        form,
    )
    return answers.Enrolment.model_validate(enrolment)


@router.get(REFERENCE + "/image", response_class=Png)
async def show_reference(call: Reviewer, person: Segment, reference_id: Segment) -> Response:
    """A picture of one reference. Role: review."""
    png = await call.work(
        lambda: explanation.picture(call.registry.reference(person, reference_id).signature)
    )
    return Png(png)


@router.post(
    REFERENCE + "/confirm", status_code=204, response_class=Response, openapi_extra=REPEATABLE
)
async def confirm_reference(call: Admin, person: Segment, reference_id: Segment) -> None:
    """Confirm that a held reference is this person's other style. Role: admin."""
    await call.work(lambda: call.registry.confirm_reference(person, reference_id, **call.acting()))


@router.delete(REFERENCE, status_code=204, response_class=Response, openapi_extra=REPEATABLE)
async def remove_reference(call: Admin, person: Segment, reference_id: Segment) -> None:
    """Remove one reference. The last usable one cannot be removed. Role: admin."""
    await call.work(lambda: call.registry.remove_reference(person, reference_id, **call.acting()))


@router.get("/history")
async def history(
    call: Reviewer,
    person: str | None = None,
    before: Annotated[str | None, Query(description="The last id of the page before.")] = None,
    limit: Limit = 100,
) -> list[answers.Event]:
    """The audit trail, of one person or of all, newest first. Role: review."""
    events = await call.look(lambda: call.registry.history(person, before=before, limit=limit))
    return [answers.Event.model_validate(event) for event in events]
