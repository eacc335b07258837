"""A real server on a loopback port, over a fresh registry."""

import json
import socket
import threading
import time
from contextlib import ExitStack

import httpx
import pytest
import uvicorn

from paraph.registry import Registry
from paraph.server import Settings, create_app
from paraph.synthetic import Signer
from paraph.verification import compare


class Site:
    """A running server, with a client for each role."""

    def __init__(self, stack, location, **settings):
        self.registry = stack.enter_context(Registry(location))
        self.registry.reviews.configure(spot_share=0)
        self.app = create_app(self.registry, Settings(**settings))
        listening = socket.create_server(("127.0.0.1", 0))
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.address = listening.getsockname()
        self.url = "http://{}:{}".format(*self.address)
        config = uvicorn.Config(self.app, log_config=None, access_log=False, ws="none")
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        self._stack = stack
        self.keys = {}
        self.nobody = self.client(None)
        self.verify = self.client_with("teller", "verify")
        self.review = self.client_with("clerk", "review")
        self.admin = self.client_with("root", "admin")

    def client(self, key):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        client = httpx.Client(
            base_url=self.url, headers=headers, timeout=120, trust_env=False, verify=False
        )
        return self._stack.enter_context(client)

    def client_with(self, name, role):
        self.keys[name] = self.registry.keys.create(name, role)
        return self.client(self.keys[name])

    def check(self, signature, person="alice", by=None, headers=None, **fields):
        """Upload a signature to be verified, by default with the review key."""
        return (by or self.review).post(
            "/v1/verify",
            data={"person": person, **fields},
            files={"signature": ("questioned.png", signature)},
            headers=headers,
        )

    @staticmethod
    def wait_for(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)


class Samples:
    """One synthetic signer's files, and a stranger's."""

    def __init__(self, seed):
        self.signer = Signer(seed)
        self.references = [self.signer.scan(n).to_bytes() for n in range(5)]
        self.genuine = self.signer.scan(5).to_bytes()
        self.stranger = Signer(seed + 1000).scan(0).to_bytes()

    def pad(self, n):
        """The signer's nth act, as signature_pad's toData() would give it on a 500 px canvas."""
        trace = self.signer.trace(n)
        scale = min(460 / (trace.x.max() - trace.x.min()), 170 / (trace.y.max() - trace.y.min()))
        strokes = {}
        for x, y, t, stroke in zip(trace.x, trace.y, trace.t, trace.stroke, strict=True):
            point = {
                "x": 20 + float((x - trace.x.min()) * scale),
                "y": 15 + float((y - trace.y.min()) * scale),
                "time": 1_700_000_000_000 + float(t),
                "pressure": 0.5,
            }
            strokes.setdefault(stroke, []).append(point)
        return json.loads(json.dumps([{"points": points} for points in strokes.values()]))


@pytest.fixture(scope="session")
def samples():
    """A signer whose `genuine` is accepted and whose `stranger` is rejected."""
    for seed in range(40):
        found = Samples(seed)
        decisions = [compare(s, found.references).decision for s in (found.genuine, found.stranger)]
        if decisions == ["accept", "reject"]:
            return found
    pytest.fail("The model accepts no synthetic signer.")


@pytest.fixture
def start(tmp_path, samples):
    """Start a server with these settings, and with alice enrolled."""
    with ExitStack() as stack:

        def start_site(location=tmp_path / "registry.db", **settings):
            site = Site(stack, location, **settings)
            site.registry.enroll("alice", samples.references)
            return site

        yield start_site


@pytest.fixture
def site(start):
    return start()
