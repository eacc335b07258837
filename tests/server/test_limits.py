"""Large, slow and many requests harm no others."""

import http.client
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from paraph.registry import Unavailable
from paraph.server.limits import BODIES_AT_ONCE

PART = b'--cut\r\nContent-Disposition: form-data; name="signature"; filename="a"\r\n\r\n'


def unfinished(site, sent=b"", key="teller", length=None):
    """An upload that has sent only this much. With no length it is chunked."""
    connection = http.client.HTTPConnection(*site.address, timeout=60)
    connection.putrequest("POST", "/v1/locate")
    connection.putheader("Authorization", f"Bearer {site.keys.get(key)}")
    connection.putheader("Content-Type", "multipart/form-data; boundary=cut")
    if length:
        connection.putheader("Content-Length", length)
    else:
        connection.putheader("Transfer-Encoding", "chunked")
    body = PART + sent
    connection.endheaders(body if length else b"%x\r\n%s\r\n" % (len(body), body))
    return closing(connection)


@pytest.fixture
def stuck(monkeypatch):
    """Makes `locate` wait until this event is set."""
    release = threading.Event()
    monkeypatch.setattr("paraph.intake.locate", lambda source, page: release.wait(60) and [])
    return release


@pytest.mark.parametrize(
    ("upload", "status"),
    [({"length": 10**9}, 413), ({"sent": bytes(60_000)}, 413), ({"key": "unknown"}, 401)],
    ids=["declared", "streamed", "no key"],
)
def test_a_body_is_refused_before_it_has_all_arrived(start, upload, status):
    with unfinished(start(max_body=50_000), **upload) as connection:
        answer = connection.getresponse()
        assert answer.status == status
        assert answer.headers["Content-Type"] == "application/problem+json"


def test_a_stalled_upload_is_dropped(start):
    with unfinished(start(patience=0.05)) as connection:
        assert connection.getresponse().status == 408


def test_slow_uploads_hold_up_nobody(start, samples):
    site = start(workers=1, backlog=1)
    with ExitStack() as stack:
        for _ in range(20):
            stack.enter_context(unfinished(site, key="root"))
            assert site.nobody.get("/healthz").status_code == 200
        assert site.check(samples.genuine).json()["decision"] == "accept"


def test_bodies_share_a_bounded_memory(start):
    site = start(max_body=50_000)

    def status():
        return site.verify.post("/v1/locate", files={"signature": bytes(40_000)}).status_code

    with ExitStack() as stack:
        for _ in range(BODIES_AT_ONCE):
            stack.enter_context(unfinished(site, bytes(49_000)))
        # Asked any sooner, the server might turn away one of the slow uploads instead.
        site.wait_for(lambda: site.app.state.service.bodies.held > BODIES_AT_ONCE * 49_000)
        assert status() == 503
    site.wait_for(lambda: status() == 422)


def test_long_documents_hold_up_no_check(start, samples, stuck):
    site = start(workers=1)
    with ThreadPoolExecutor(6) as pool:
        pdf = {"signature": b"%PDF-1.7"}
        documents = [pool.submit(site.verify.post, "/v1/locate", files=pdf) for _ in range(6)]
        site.wait_for(lambda: site.app.state.service.documents.load == 6)
        assert site.check(samples.genuine).json()["decision"] == "accept"
        assert not any(document.done() for document in documents)
        stuck.set()


def test_overload_is_told_when_to_retry(start, samples, stuck):
    site = start(workers=1, backlog=1)
    with ThreadPoolExecutor(2) as pool:
        crop = {"signature": samples.genuine}
        admitted = [pool.submit(site.verify.post, "/v1/locate", files=crop) for _ in range(2)]
        site.wait_for(lambda: site.app.state.service.signatures.load == 2)
        turned_away = site.check(samples.genuine)
        assert site.review.get("/v1/people").status_code == 200
        stuck.set()
    assert (turned_away.status_code, turned_away.headers["retry-after"]) == (503, "1")
    assert [each.result().status_code for each in admitted] == [200, 200]
    assert site.check(samples.genuine).status_code == 200


def test_a_lost_database_is_a_503_that_names_no_place(site, monkeypatch):
    def fail(**given):
        raise Unavailable("Cannot reach /srv/registry.db.")

    monkeypatch.setattr(site.registry, "people", fail)
    answer = site.review.get("/v1/people")
    assert (answer.status_code, answer.headers["retry-after"]) == (503, "1")
    assert "/srv" not in answer.text
