"""Who may do what, and what each role learns."""

import asyncio
import logging
import re
import select
import socket
from ipaddress import ip_network

import httpx
import pytest

from paraph.registry import Registry
from paraph.server import Settings, create_app
from paraph.server.routes.site import PAGE_FILES

LEAST_ROLE = {
    "GET /healthz": "nobody",
    "GET /openapi.json": "verify",
    "GET /metrics": "review",
    "GET /v1/me": "verify",
    "POST /v1/verify": "verify",
    "POST /v1/verify-joint": "verify",
    "POST /v1/locate": "verify",
    "POST /v1/compare": "review",
    "POST /v1/identify": "review",
    "POST /v1/explain": "review",
    "GET /v1/checks": "verify",
    "GET /v1/checks/{check_id}": "verify",
    "GET /v1/checks/{check_id}/signatures": "review",
    "GET /v1/checks/{check_id}/overlay": "review",
    "POST /v1/checks/{check_id}/review": "review",
    "POST /v1/checks/{check_id}/promote": "review",
    "GET /v1/reviews": "review",
    "GET /v1/reviews/summary": "review",
    "GET /v1/history": "review",
    "GET /v1/people": "review",
    "GET /v1/people/{person}": "review",
    "DELETE /v1/people/{person}": "admin",
    "POST /v1/people/{person}/references": "admin",
    "GET /v1/people/{person}/references/{reference_id}/image": "review",
    "POST /v1/people/{person}/references/{reference_id}/confirm": "admin",
    "DELETE /v1/people/{person}/references/{reference_id}": "admin",
    "GET /v1/keys": "admin",
    "POST /v1/keys": "admin",
    "DELETE /v1/keys/{name}": "admin",
}
ROLES = ["nobody", "verify", "review", "admin"]


def test_every_route_with_no_key_and_with_each_role(site):
    paths = site.admin.get("/openapi.json").json()["paths"]
    documented = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert documented | {"GET /openapi.json"} == set(LEAST_ROLE)

    for route, least in LEAST_ROLE.items():
        method, path = re.sub(r"{\w+}", "unknown", route).split()
        for role in ROLES:
            answer = getattr(site, role).request(method, path)
            if ROLES.index(role) >= ROLES.index(least):
                assert answer.status_code in (200, 404, 422), (route, role)
            else:
                assert answer.status_code == (401 if role == "nobody" else 403), (route, role)
                assert answer.headers["content-type"] == "application/problem+json"


@pytest.mark.parametrize("path", ["/docs", "/v1/nothing", "/web/", "/web/%2e%2e/gate.py"])
def test_unknown_addresses_need_a_key_and_then_are_not_found(site, path):
    assert site.nobody.get(path).status_code == 401
    assert site.admin.get(path).json()["code"] == "not_found"


def test_the_page_is_public_guarded_and_loads_nothing_from_outside(site):
    assert "/" in PAGE_FILES
    for path in PAGE_FILES:
        answer = site.nobody.get(path)
        assert answer.status_code == 200
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)", answer.text)


def test_keys_are_created_listed_and_revoked(site):
    created = site.admin.post("/v1/keys", json={"name": "till 1/2", "role": "verify"}).json()
    till = site.client(created["key"])
    assert till.get("/v1/me").json() == {"name": "till 1/2", "role": "verify"}
    listing = site.admin.get("/v1/keys")
    assert "till 1/2" in listing.text and created["key"] not in listing.text

    assert site.admin.delete("/v1/keys/till%201%2F2").status_code == 204
    refused = till.get("/v1/me")
    assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")


def test_a_key_counts_only_as_a_bearer_header(site):
    key = site.keys["root"]
    for headers in ({"Authorization": key}, {"Authorization": b"Bearer \xff"}, {"Cookie": key}):
        assert site.nobody.get(f"/v1/me?key={key}", headers=headers).status_code == 401


def test_a_verify_key_learns_only_the_decision(site, samples):
    for signature in (samples.genuine, samples.stranger, samples.references[0]):
        verdict = site.check(signature, by=site.verify, reference="cheque-1").json()
        assert set(verdict) == {"check_id", "decision", "faults"}
        assert verdict["faults"] == []

    outcomes = site.verify.get("/v1/checks", params={"reference": "cheque-1"}).json()
    assert [each["outcome"] for each in outcomes] == ["accept", "reject", "review"]
    assert outcomes[2] == site.verify.get(f"/v1/checks/{verdict['check_id']}").json()
    assert set(outcomes[2]) == {"check_id", "decision", "faults", "outcome", "waiting"}

    joint = site.verify.post(
        "/v1/verify-joint", data={"people": "alice"}, files={"signatures": samples.stranger}
    )
    assert set(joint.json()) == {"check_id", "decision", "faults"}


def test_a_verify_key_sees_no_other_keys_checks(site, samples):
    check_id = site.check(samples.genuine, reference="cheque-1").json()["check_id"]
    assert site.verify.get(f"/v1/checks/{check_id}").status_code == 404
    assert site.verify.get("/v1/checks", params={"reference": "cheque-1"}).json() == []


@pytest.mark.parametrize("rate", [{"max_false_accept": 0.5}, {"max_false_reject": 0}])
def test_a_verify_key_cannot_move_a_threshold(site, samples, rate):
    assert site.check(samples.genuine, by=site.verify, **rate).status_code == 403
    assert site.registry.checks() == []


def test_repeated_failures_send_an_accept_to_review(start, samples):
    site = start(max_failures=2)
    for _ in range(2):
        site.check(samples.stranger, by=site.verify)
    verdict = site.check(samples.genuine, by=site.verify).json()
    assert (verdict["decision"], verdict["faults"]) == ("review", [])
    assert site.registry.check(verdict["check_id"]).reasons[0].code == "repeated_failures"


def test_other_sites_pages_are_refused(site):
    def status(**headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return site.admin.get("/v1/people", headers=headers).status_code

    assert status(origin=site.url, sec_fetch_site="same-origin") == 200
    assert status(origin=site.url) == 200
    assert status(origin="http://localhost:1") == 403
    assert status(origin="null") == 403
    assert status(sec_fetch_site="same-site") == 403
    assert status(host="rebound.invalid") == 403
    assert status(host="localhost:8000") == status(host="[::1]:8000") == 200


@pytest.mark.parametrize(("peer", "status"), [("192.0.2.7", 200), ("198.51.100.7", 403)])
def test_a_declared_proxy_cannot_be_bypassed(tmp_path, peer, status):
    async def fetch(app):
        transport = httpx.ASGITransport(app, client=(peer, 1))  # in memory: no socket is opened
        async with httpx.AsyncClient(transport=transport, base_url="http://desk.invalid") as client:
            return await client.get("/", headers={"X-Forwarded-For": "192.0.2.7"})

    settings = Settings(loopback_only=False, proxies=(ip_network("192.0.2.0/24"),))
    with Registry(tmp_path / "registry.db") as registry:
        assert asyncio.run(fetch(create_app(registry, settings))).status_code == status


def test_text_is_never_a_path_or_an_address(site, samples, tmp_path):
    file = tmp_path / "genuine.png"
    file.write_bytes(samples.genuine)
    with socket.create_server(("127.0.0.1", 0)) as ours:
        for text in (str(file), file.as_uri(), f"http://127.0.0.1:{ours.getsockname()[1]}/a.png"):
            answers = [
                site.admin.post("/v1/verify", json={"person": "alice", "signature": text}),
                site.admin.post("/v1/people/bob/references", json={"signatures": [text]}),
                site.admin.post("/v1/locate", files={"signature": (None, text)}),
                site.admin.post("/v1/locate", files={"signature": (text, b"")}),
            ]
            assert [answer.json()["code"] for answer in answers] == ["bad_input"] * 4
        assert select.select([ours], [], [], 0)[0] == []


def test_logs_hold_no_key_id_or_input(site, samples, caplog, monkeypatch):
    def fail(person):
        raise RuntimeError(f"about {person}")

    caplog.set_level(logging.INFO, "paraph.server")
    site.check(samples.genuine)
    site.client("mistyped-secret").get("/v1/people/alice")
    monkeypatch.setattr(site.registry, "show", fail)
    failed = site.review.get("/v1/people/alice")
    assert (failed.status_code, failed.json()["code"]) == (500, "internal_error")

    site.wait_for(lambda: "show_person 500" in caplog.text)
    assert "verify 200" in caplog.text and "RuntimeError" in caplog.text
    for private in ("alice", "mistyped-secret", "PNG", *site.keys.values()):
        assert private not in caplog.text + failed.text
