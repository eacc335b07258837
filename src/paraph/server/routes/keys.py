"""API keys."""

from fastapi import Response

from paraph.server import answers, forms
from paraph.server.bodies import described
from paraph.server.calls import Admin, AnyKey, Segment, section

router = section("Keys")


@router.get("/me")
async def show_own_key(call: AnyKey) -> answers.Me:
    """The name and role of the key that makes this request."""
    return answers.Me.model_validate(call.caller)


@router.get("/keys")
async def list_keys(call: Admin) -> list[answers.Key]:
    """Every stored key, without its secret. Role: admin."""
    return [answers.Key.model_validate(key) for key in await call.look(call.registry.keys.all)]


@router.post("/keys", status_code=201, openapi_extra=described(forms.NewKey))
async def create_key(call: Admin) -> answers.NewKey:
    """Create a key. Only its hash is stored, so it is shown just this once. Role: admin."""
    form = await call.read(forms.NewKey)
    secret = await call.look(
        lambda: call.registry.keys.create(form.name, form.role, actor=call.caller.name)
    )
    return answers.NewKey(name=form.name, role=form.role, key=secret)


@router.delete("/keys/{name}", status_code=204, response_class=Response)
async def revoke_key(call: Admin, name: Segment) -> None:
    """Revoke a key, with effect from the next request. Role: admin."""
    await call.look(lambda: call.registry.keys.revoke(name, actor=call.caller.name))
