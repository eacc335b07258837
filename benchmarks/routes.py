"""Every route of the API on a small registry and input, and on ten times as much.

    python benchmarks/routes.py [--people 20]

The large case has ten times the people and waiting checks, and signatures of ten times the pixels.
Requests go to the application in this process, so the times hold no network.
"""

import argparse
import asyncio
import io
import tempfile
import time
from pathlib import Path
from typing import Any

import httpx
from PIL import Image

from paraph.registry import Registry
from paraph.server import Settings, create_app
from paraph.synthetic import Signer

ROUNDS = 4


def png(seed: int, act: int, scale: int) -> bytes:
    image = Image.fromarray(Signer(seed).scan(act).pixels)
    buffer = io.BytesIO()
    image.resize([round(side * scale**0.5) for side in image.size]).save(buffer, "PNG")
    return buffer.getvalue()


async def one_round(client: httpx.AsyncClient, turn: int, scale: int) -> dict[str, float]:
    """Take one new person through every route."""
    seconds = {}

    async def call(route: str, **request: Any) -> Any:
        method, path = route.format(**ids).split()
        start = time.perf_counter()
        answer = await client.request(method, path, **request)
        seconds[route] = time.perf_counter() - start
        answer.raise_for_status()
        return answer.json() if answer.headers.get("content-type") == "application/json" else None

    seed, ids = 10**6 + turn, {"person": f"new-{turn}"}
    own = [png(seed, act, scale) for act in range(6)]
    person, genuine = {"person": ids["person"]}, {"signature": own.pop()}
    stranger = png(2 * seed, 0, scale)
    await call("POST /v1/people/{person}/references", files=[("signatures", each) for each in own])
    odd = await client.post(
        f"/v1/people/{ids['person']}/references", files={"signatures": stranger}
    )
    ids["id"] = odd.json()["offered"][0]["id"]

    await call("POST /v1/verify", data=person, files=genuine)
    joint = {"people": [ids["person"], "person-0"], "required": 1}
    await call("POST /v1/verify-joint", data=joint, files={"signatures": genuine["signature"]})
    await call("POST /v1/compare", files=[*genuine.items(), *(("references", s) for s in own)])
    await call("POST /v1/identify", files=genuine)
    await call("POST /v1/locate", files=genuine)
    await call("POST /v1/explain", data=person, files=genuine)

    doubtful = {"data": person | {"reference": "cheque"}, "files": {"signature": own[0]}}
    ids["check"] = (await client.post("/v1/verify", **doubtful)).json()["check_id"]
    await call("GET /v1/checks", params={"reference": "cheque"})
    await call("GET /v1/checks/{check}/overlay", params=person)
    for path in (
        *("/healthz", "/metrics", "/", "/v1/me", "/v1/keys", "/v1/people", "/v1/people/{person}"),
        *("/v1/people/{person}/references/{id}/image", "/v1/checks/{check}"),
        *("/v1/checks/{check}/signatures", "/v1/reviews/summary"),
    ):
        await call(f"GET {path}")
    await call("GET /v1/reviews", params={"limit": 20})
    await call("GET /v1/history", params={"limit": 20})
    await call("POST /v1/checks/{check}/review", json={"decision": "accept"})
    await call("POST /v1/checks/{check}/promote")

    await call("POST /v1/people/{person}/references/{id}/confirm")
    await call("DELETE /v1/people/{person}/references/{id}")
    await call("DELETE /v1/people/{person}")
    ids["name"] = f"key-{turn}"
    await call("POST /v1/keys", json={"name": ids["name"], "role": "verify"})
    await call("DELETE /v1/keys/{name}")
    return seconds


async def best_seconds(people: int, scale: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, Registry(Path(folder) / "db") as registry:
        for seed in range(people * scale):
            registry.enroll(f"person-{seed}", [Signer(seed).scan(act) for act in range(3)])
            registry.verify(f"person-{seed}", Signer(seed + 1).scan(0), queue=True)
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(create_app(registry, Settings())),
            base_url="http://localhost",
            headers={"Authorization": f"Bearer {registry.keys.create('benchmark', 'admin')}"},
        ) as client:
            rounds = [await one_round(client, turn, scale) for turn in range(ROUNDS)]
    return {route: min(each[route] for each in rounds) for route in rounds[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--people", type=int, default=20, help="in the small registry")
    people = parser.parse_args().people
    small, large = (asyncio.run(best_seconds(people, scale)) for scale in (1, 10))
    print(f"{'Route':52}{'small, ms':>10}{'ten times':>11}{'ratio':>7}")
    for route, seconds in small.items():
        print(f"{route:52}{1000 * seconds:10.1f}{1000 * large[route]:11.1f}", end="")
        print(f"{large[route] / seconds:7.1f}")


if __name__ == "__main__":
    main()
