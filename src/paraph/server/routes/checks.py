"""Checking signatures."""

from collections.abc import Sequence
from typing import Any

from paraph import explanation, intake, verification
from paraph.reading import Source
from paraph.registry import Registry
from paraph.server import answers, forms
from paraph.server.bodies import described
from paraph.server.calls import REPEATABLE, AnyKey, Call, Reviewer, section

router = section("Checks")


def _recording(call: Call, form: forms.Verify | forms.VerifyJoint) -> dict[str, Any]:
    """The arguments that both kinds of recorded check share."""
    if form.max_false_accept is not None or form.max_false_reject is not None:
        call.require("review", "Choosing an error rate")
    return {
        "page": form.page,
        "reference": form.reference,
        "max_false_accept": form.max_false_accept,
        "max_false_reject": form.max_false_reject,
        "queue": True,
        "throttle": call.service.throttle,
        **call.acting(form),
    }


@router.post("/verify", openapi_extra=described(forms.Verify) | REPEATABLE)
async def verify(call: AnyKey) -> answers.FullVerdict | answers.Verdict:
    """Check a signature against an enrolled person. A verify key gets only the short verdict."""
    form = await call.read(forms.Verify)
    result = await call.work(
        lambda: call.registry.verify(
            form.person, form.signature.source(), box=form.box, **_recording(call, form)
        ),
        form,
    )
    call.service.metrics.decisions.labels(result.decision).inc()
    return (answers.FullVerdict if call.may("review") else answers.Verdict).of(result)


@router.post("/verify-joint", openapi_extra=described(forms.VerifyJoint) | REPEATABLE)
async def verify_joint(call: AnyKey) -> answers.JointVerdict | answers.Verdict:
    """Check that enough of an account's signatories have signed, such as any two of three."""
    form = await call.read(forms.VerifyJoint)
    result = await call.work(
        lambda: call.registry.verify_joint(
            form.people,
            forms.sources(form.signatures),
            required=form.required,
            boxes=form.boxes,
            **_recording(call, form),
        ),
        form,
    )
    call.service.metrics.decisions.labels(result.decision).inc()
    return (answers.JointVerdict if call.may("review") else answers.Verdict).of(result)


@router.post("/compare", openapi_extra=described(forms.Compare))
async def compare(call: Reviewer) -> answers.Result:
    """Check a signature against references sent with it. Nothing is stored. Role: review."""
    form = await call.read(forms.Compare)
    result = await call.work(
        lambda: verification.compare(
            form.signature.source(),
            forms.sources(form.references),
            forgeries=forms.sources(form.forgeries),
            model=call.registry.verifier.model,
            page=form.page,
            box=form.box,
            max_false_accept=form.max_false_accept,
            max_false_reject=form.max_false_reject,
        ),
        form,
    )
    return answers.Result.model_validate(result.to_dict())


@router.post("/identify", openapi_extra=described(forms.Identify) | REPEATABLE)
async def identify(call: Reviewer) -> answers.Identification:
    """Find whose signature this is, among everyone or among some. Role: review."""
    form = await call.read(forms.Identify)
    found = await call.work(
        lambda: call.registry.identify(
            form.signature.source(),
            among=form.among,
            page=form.page,
            box=form.box,
            reference=form.reference,
            **call.acting(form),
        ),
        form,
    )
    return answers.Identification.model_validate(found)


@router.post("/locate", openapi_extra=described(forms.Locate))
async def locate(call: AnyKey) -> list[answers.Place]:
    """Find the signatures in a document. An unsigned one gives an empty list."""
    form = await call.read(forms.Locate)
    places = await call.work(lambda: intake.locate(form.signature.source(), page=form.page), form)
    return [answers.Place.model_validate(place) for place in places]


@router.post("/explain", openapi_extra=described(forms.Explain))
async def explain(call: Reviewer) -> answers.Explanation:
    """Draw a signature over the person's closest reference. Nothing is stored. Role: review."""
    form = await call.read(forms.Explain)

    def draw() -> answers.Explanation:
        references = call.registry.references(form.person)
        questioned = intake.gather(form.signature.source(), page=form.page, box=form.box)
        return overlay(call.registry, references, questioned)

    return await call.work(draw, form)


def overlay(
    registry: Registry,
    references: Sequence[verification.Reference],
    questioned: Source | intake.Intake,
) -> answers.Explanation:
    why = explanation.explain(registry.verifier, references, questioned)
    return answers.Explanation(picture=answers.data_url(why.png()), caption=why.caption)
