"""The API gives the library's answers."""

import base64
import io
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from PIL import Image

from paraph.registry import Unavailable
from paraph.signatures import Measurements
from paraph.synthetic import Signer
from paraph.verification import compare

PNG_URL = "data:image/png;base64,"


def files(field, contents):
    return [(field, (f"{field}-{n}.png", content)) for n, content in enumerate(contents)]


def saved(image, file_format):
    buffer = io.BytesIO()
    image.save(buffer, file_format)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def blank():
    return saved(Image.new("L", (600, 300), 255), "PNG")


def test_enrol_verify_review_promote_and_erase(db, start, samples):
    site = start(db)
    enrolled = site.admin.post(
        "/v1/people/bob/references",
        data={"signed": "2024-05-01"},
        files=files("signatures", [*samples.references, samples.references[0]]),
    ).json()
    assert enrolled["total"] == 5
    assert sorted(each["status"] for each in enrolled["offered"]) == ["active"] * 5 + ["duplicate"]
    assert site.review.get("/v1/people").json() == ["alice", "bob"]

    site.registry.reviews.configure(spot_share=1)
    verdict = site.check(samples.genuine, "bob", by=site.verify, reference="cheque-7").json()
    assert verdict["decision"] == "accept"
    check = f"/v1/checks/{verdict['check_id']}"
    (queued,) = site.review.get("/v1/reviews").json()["checks"]
    assert (queued["spot_check"], queued["actor"], queued["people"]) == (True, "teller", ["bob"])
    assert site.review.get(f"{check}/signatures").json()[0].startswith(PNG_URL)
    overlay = site.review.get(f"{check}/overlay", params={"person": "bob"}).json()
    assert overlay["picture"].startswith(PNG_URL)

    assert site.review.post(f"{check}/promote").status_code == 409
    decided = site.review.post(f"{check}/review", json={"decision": "accept", "note": "Phoned."})
    assert decided.json()["review"]["reviewer"] == "clerk"
    assert site.review.post(f"{check}/promote").json()["total"] == 6
    history = site.review.get("/v1/history", params={"person": "bob"}).json()
    assert ("clerk", "accept", "Phoned.") in [
        (e["actor"], e["decision"], e["note"]) for e in history
    ]

    assert site.admin.delete("/v1/people/bob").status_code == 204
    assert site.review.get("/v1/people/bob").status_code == 404
    assert site.review.get(f"{check}/signatures").json() == []
    remains = site.review.get("/v1/history").text + site.review.get(check).text
    assert "bob" not in remains and "Phoned." not in remains


def test_an_upload_a_data_url_and_compare_all_give_the_librarys_score(site, samples):
    expected = pytest.approx(compare(samples.genuine, samples.references).score, abs=1e-4)
    url = PNG_URL + base64.b64encode(samples.genuine).decode()
    uploads = files("signature", [samples.genuine]) + files("references", samples.references)
    answers = [
        site.check(samples.genuine),
        site.review.post("/v1/verify", json={"person": "alice", "signature": url}),
        site.review.post("/v1/compare", files=uploads),
    ]
    assert [answer.json()["score"] for answer in answers] == [expected] * 3


def test_signature_pad_json_is_a_trace(site, samples):
    pads = [samples.pad(n) for n in range(4)]
    site.admin.post("/v1/people/bob/references", json={"signatures": pads[:3]})
    answer = site.review.post("/v1/verify", json={"person": "bob", "signature": pads[3]})
    assert answer.json()["compared_as"] == "trace"


def test_measurements_reach_the_library_by_name(site, monkeypatch):
    given = []
    monkeypatch.setattr("paraph.intake.locate", lambda source, page: given.append(source) or [])
    site.review.post("/v1/locate", json={"signature": {"Slant": 0.25, "loops": 3}})
    assert given[0].digest == Measurements({"loops": 3, "slant": 0.25}).digest
    huge = site.review.post("/v1/locate", json={"signature": {"slant": 10**400}})
    assert "not a finite number" in huge.json()["detail"]


def test_error_rates_are_passed_on(site, samples):
    assert site.check(samples.stranger).json()["decision"] == "reject"
    assert site.check(samples.stranger, max_false_reject=0).json()["decision"] == "review"
    assert site.check(samples.genuine, max_false_accept=1e-9).json()["code"] == "bad_input"


def test_a_page_is_searched_and_a_box_is_used(site, samples, blank):
    page = Image.new("L", (2480, 3508), 255)
    page.paste(Image.open(io.BytesIO(samples.genuine)), (1400, 2800))
    document = saved(page, "PNG")
    (place,) = site.verify.post("/v1/locate", files={"signature": document}).json()
    assert place["box"]["x"] > 1300 and place["box"]["y"] > 2700
    assert site.verify.post("/v1/locate", files={"signature": blank}).json() == []

    assert site.check(document, page=1, box="1300,2700,1000,700").json()["box"]["x"] >= 1300
    assert site.check(document, box="0,0,1000,700").json()["code"] == "no_signature"


def test_several_signatories_and_identification(site, samples):
    site.registry.enroll("bob", [Signer(500).scan(n) for n in range(3)])

    def joint(required):
        fields = {"people": ["alice", "bob"], "required": required}
        uploads = files("signatures", [samples.genuine])
        return site.review.post("/v1/verify-joint", data=fields, files=uploads).json()

    assert joint(1)["decision"] == "accept"
    both = joint(2)
    assert both["decision"] != "accept"
    assert site.review.get(f"/v1/checks/{both['check_id']}").json()["result"]["required"] == 2

    def identify(**fields):
        uploads = {"signature": samples.genuine}
        return site.review.post("/v1/identify", data=fields, files=uploads).json()

    assert identify()["person"] == "alice"
    assert [each["person"] for each in identify(among="bob")["candidates"]] == ["bob"]


def test_single_references_are_shown_confirmed_and_removed(site, samples):
    route = "/v1/people/alice/references"
    (odd,) = site.admin.post(route, files={"signatures": samples.stranger}).json()["offered"]
    assert odd["status"] == "held"

    def statuses():
        references = site.review.get("/v1/people/alice").json()["references"]
        return {each["id"]: each["status"] for each in references}

    picture = site.review.get(f"{route}/{odd['id']}/image")
    assert Image.open(io.BytesIO(picture.content)).format == "PNG"
    site.admin.post(f"{route}/{odd['id']}/confirm")
    assert statuses()[odd["id"]] == "confirmed"
    site.admin.delete(f"{route}/{odd['id']}")
    assert len(statuses()) == 5


@pytest.mark.parametrize("person", ["AB/12 34", "50%2F?#", "Zoë <b>", "a/references"])
def test_any_text_is_an_id(site, samples, person):
    route = f"/v1/people/{quote(person, safe='')}"
    site.admin.post(f"{route}/references", files={"signatures": samples.genuine})
    assert site.review.get(route).json()["id"] == person
    assert site.admin.delete(route).status_code == 204


def test_bad_requests_name_their_cause_and_store_nothing(site, samples, blank):
    enrol = files("signatures", [samples.genuine, blank])
    multipart = {"Content-Type": "multipart/form-data"}
    as_json = {"Content-Type": "application/json"}
    cases = [
        (site.check(samples.genuine, "nobody"), 404, "nobody"),
        (site.check(blank), 422, "questioned.png"),
        (site.check(samples.genuine[:200]), 422, "questioned.png"),
        (site.check(samples.genuine, max_false_acept=0.1), 422, "max_false_acept"),
        (site.check(samples.genuine, box="1,2,3"), 422, "box"),
        (site.check(samples.genuine, ["alice", "bob"]), 422, "only once"),
        (site.admin.post("/v1/people/bob/references", files=enrol), 422, "signatures-1.png"),
        (site.review.post("/v1/verify?person=alice"), 422, "in the body"),
        (site.review.post("/v1/verify", content=samples.genuine), 415, "multipart"),
        (site.review.post("/v1/verify", content=b"x", headers=multipart), 400, "boundary"),
        (site.review.post("/v1/verify", content=b"[" * 9999, headers=as_json), 422, "JSON"),
        (site.review.get("/v1/people/%FF"), 422, "person"),
        (site.review.put("/v1/verify"), 405, "Not Allowed"),
    ]
    for answer, status, cause in cases:
        assert answer.headers["content-type"] == "application/problem+json"
        assert answer.json()["status"] == answer.status_code == status
        assert cause in answer.json()["detail"]
    assert site.registry.people() == ["alice"]


def test_a_repeated_request_acts_once(site, samples):
    once = {"Idempotency-Key": "order-1"}
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: site.check(samples.stranger, headers=once), range(4)))
    assert [answer.json() for answer in answers] == [answers[0].json()] * 4
    assert len(site.registry.checks()) == 1

    assert site.check(samples.genuine, headers=once).status_code == 409
    assert site.check(samples.genuine, by=site.verify, headers=once).status_code == 200
    erasures = [site.admin.delete("/v1/people/alice", headers=once) for _ in range(2)]
    assert [each.status_code for each in erasures] == [204, 204]


def test_two_reviewers_cannot_overwrite_each_other(site, samples):
    verdict = site.check(samples.stranger, by=site.verify).json()
    check = f"/v1/checks/{verdict['check_id']}"

    def decide(client, decision):
        return client.post(f"{check}/review", json={"decision": decision})

    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(decide, [site.review, site.admin], ["accept", "reject"]))
    winner, loser = sorted(answers, key=lambda answer: answer.status_code)
    assert (winner.status_code, loser.status_code) == (200, 409)
    outcome = site.verify.get(check).json()
    assert (outcome["outcome"], outcome["waiting"]) == (winner.json()["outcome"], False)


def test_the_queue_is_filtered_and_paged(site, samples, blank):
    for signature in (samples.genuine, samples.stranger, samples.references[0]):
        site.check(signature)
    site.registry.batch("ab" * 16, "Monday").record({2: site.registry.assess("alice", blank)})

    def queue(**query):
        return site.review.get("/v1/reviews", params=query).json()

    rejected, copied, unsigned = queue()["checks"]
    assert queue(after=rejected["check_id"], limit=1) == {"waiting": 3, "checks": [copied]}
    assert queue(reason=copied["reasons"][0]["code"])["checks"] == [copied]
    (batch,) = site.review.get("/v1/reviews/summary").json()["batches"]
    assert queue(batch=batch["id"]) == {"waiting": 1, "checks": [unsigned]}

    metrics = site.review.get("/metrics").text
    assert 'paraph_requests_total{route="verify",status="200"} 3.0' in metrics
    assert 'paraph_decisions_total{decision="reject"} 1.0' in metrics
    assert "paraph_reviews_waiting 3.0" in metrics


def test_expired_images_are_purged_without_being_asked(start, monkeypatch):
    monkeypatch.setattr("paraph.server.service.UPKEEP_SECONDS", 0.05)
    site, calls = start(), []

    def purge():
        calls.append("purge")
        raise Unavailable("One failure must not end the upkeep.")

    monkeypatch.setattr(site.registry.reviews, "purge", purge)
    site.wait_for(lambda: len(calls) >= 2)
