"""What became of a check: its outcome, the review queue, and reviewers' decisions."""

from dataclasses import replace
from typing import Annotated

from fastapi import Query

from paraph import explanation
from paraph.errors import NotFound
from paraph.registry import Check
from paraph.server import answers, forms
from paraph.server.bodies import described
from paraph.server.calls import REPEATABLE, AnyKey, Call, Limit, Reviewer, Segment, section
from paraph.server.routes.checks import overlay

After = Annotated[str | None, Query(description="The last check id of the page before.")]

router = section("Reviews")


def _shown(call: Call, check: Check) -> answers.Outcome:
    return (answers.Check if call.may("review") else answers.Outcome).of(check)


@router.get("/checks")
async def find_checks(
    call: AnyKey, reference: str, after: After = None, limit: Limit = 100
) -> list[answers.Check | answers.Outcome]:
    """The checks that carry your reference, oldest first. A verify key sees only its own."""
    actor = None if call.may("review") else call.caller.name
    checks = await call.look(
        lambda: call.registry.checks(reference=reference, actor=actor, after=after, limit=limit)
    )
    return [_shown(call, check) for check in checks]


@router.get("/checks/{check_id}")
async def show_check(call: AnyKey, check_id: Segment) -> answers.Check | answers.Outcome:
    """One check, with its outcome after any review. A verify key sees only its own."""
    check = await call.look(lambda: call.registry.check(check_id))
    if check.actor != call.caller.name and not call.may("review"):
        raise NotFound("This key made no check with that id.")
    return _shown(call, check)


@router.get("/checks/{check_id}/signatures")
async def show_questioned(call: Reviewer, check_id: Segment) -> list[answers.DataUrl]:
    """Pictures of the questioned signatures, while they are kept. Role: review."""

    def draw() -> list[str]:
        signatures = call.registry.reviews.questioned(check_id)
        return [answers.data_url(explanation.picture(each)) for each in signatures]

    return await call.work(draw)


@router.get("/checks/{check_id}/overlay")
async def show_overlay(
    call: Reviewer,
    check_id: Segment,
    person: str,
    reference_id: Annotated[str | None, Query(description="By default, the closest.")] = None,
    signature: Annotated[int, Query(ge=0, description="Which questioned one, from 0.")] = 0,
) -> answers.Explanation:
    """A questioned signature over one of a person's references. Role: review."""

    def draw() -> answers.Explanation:
        questioned = call.registry.reviews.questioned(check_id)
        if signature >= len(questioned):
            raise NotFound("No such signature is kept for this check.")
        if reference_id is None:
            references = call.registry.references(person)
        else:
            # Asked for by id, even a held reference or a known forgery is drawn.
            chosen = call.registry.reference(person, reference_id)
            references = [replace(chosen, status="active", forgery=False)]
        return overlay(call.registry, references, questioned[signature])

    return await call.work(draw)


@router.post("/checks/{check_id}/review", openapi_extra=described(forms.Decide) | REPEATABLE)
async def decide(call: Reviewer, check_id: Segment) -> answers.Check:
    """Decide a waiting check. The first decision stands; a second gets 409. Role: review."""
    form = await call.read(forms.Decide)
    check = await call.look(
        lambda: call.registry.reviews.decide(
            check_id, form.decision, note=form.note, **call.acting(form)
        )
    )
    return answers.Check.of(check)


@router.post("/checks/{check_id}/promote", openapi_extra=described(forms.Promote) | REPEATABLE)
async def promote(call: Reviewer, check_id: Segment) -> answers.Enrolment:
    """Make a reference of a signature that a reviewer accepted. Role: review."""
    form = await call.read(forms.Promote)
    enrolment = await call.work(
        lambda: call.registry.promote(check_id, signature=form.signature, **call.acting(form))
    )
    return answers.Enrolment.model_validate(enrolment)


@router.get("/reviews")
async def list_queue(
    call: Reviewer,
    batch: Annotated[str | None, Query(description="A batch's id.")] = None,
    reason: Annotated[str | None, Query(description="A reason's code.")] = None,
    after: After = None,
    limit: Limit = 100,
) -> answers.Queue:
    """The reviews, rejects and spot checks that wait for a person, oldest first. Role: review."""

    def read() -> answers.Queue:
        registry = call.registry
        checks = registry.checks(waiting=True, batch=batch, reason=reason, after=after, limit=limit)
        return answers.Queue(
            waiting=registry.reviews.count(batch=batch, reason=reason),
            checks=[answers.Check.of(check) for check in checks],
        )

    return await call.look(read)


@router.get("/reviews/summary")
async def summarise_queue(call: Reviewer) -> answers.QueueSummary:
    """How many checks wait, by reason and by batch, and the desk's settings. Role: review."""

    def read() -> answers.QueueSummary:
        reviews = call.registry.reviews
        batches = [batch for batch in call.registry.batches() if batch.waiting]
        counts = {"waiting": reviews.count(), "reasons": reviews.reasons(), "batches": batches}
        return answers.QueueSummary.model_validate(counts | reviews.settings().to_dict())

    return await call.look(read)
