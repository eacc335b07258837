"""The web page, used as a person would use it, in Chromium."""

import os
import shutil
from pathlib import Path

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
NODE_MODULES = Path(
    os.environ.get("PARAPH_NODE_MODULES", Path(__file__).parents[2] / "node_modules")
)
SIGNATURE_PAD = NODE_MODULES / "signature_pad/dist/signature_pad.umd.js"
MARKUP = "<img src=x onerror=alert(1)> & Zoë/2"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def sign_in(browser, site):
    """Open the page with a key. A script error or a breach of the content policy fails the test."""
    pages, errors = [], []

    def open_page(key, view="", **device):
        page = browser.new_page(**device)
        pages.append(page)
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Policy" in line.text and errors.append(line.text))
        page.goto(f"{site.url}/#{view}")
        page.get_by_label("Key", exact=True).fill(site.keys.get(key, key))
        page.keyboard.press("Enter")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []


def draw(page, canvas, strokes, every=6, pointer="mouse"):
    """Sign with a mouse or a pen. Returns how many positions it visited."""
    canvas.scroll_into_view_if_needed()
    frame = canvas.bounding_box()
    device = page.context.new_cdp_session(page)

    def send(action, point, force):
        event = {"type": f"mouse{action}", "pointerType": pointer, "button": "left"}
        place = {"x": frame["x"] + point["x"], "y": frame["y"] + point["y"]}
        held = {"buttons": int(force > 0), "force": force if pointer == "pen" else 0}
        device.send("Input.dispatchMouseEvent", event | place | held)

    visited = 0
    for stroke in strokes:
        points = stroke["points"][::every]
        for index, point in enumerate(points):
            send("Moved" if index else "Pressed", point, 0.2 + index % 7 / 10)
        send("Released", points[-1], 0)
        visited += len(points)
    return visited


def upload(within, *contents):
    files = [
        {"name": f"scan-{n}.png", "mimeType": "image/png", "buffer": content}
        for n, content in enumerate(contents)
    ]
    within.locator("input[type=file]").set_input_files(files)


def shows(image):
    expect(image).not_to_have_js_property("naturalWidth", 0)


def ready_to_decide(page):
    """The desk takes no decision until the next case's pictures have arrived."""
    expect(page.locator("#decide")).to_have_attribute("aria-busy", "false")
    shows(page.get_by_alt_text("The reference", exact=True))


def test_enrol_by_upload_then_check_and_erase(site, sign_in, samples):
    page = sign_in("root", "enrol")
    view = page.locator("#view-enrol")
    view.get_by_label("Person").fill(MARKUP)
    upload(view, *samples.references[:2])
    view.get_by_role("button", name="Enrol").click()
    expect(view.get_by_text("Add 3 more")).to_be_visible()

    dropped = page.evaluate_handle(
        """contents => {
            const transfer = new DataTransfer();
            for (const bytes of contents)
                transfer.items.add(new File([new Uint8Array(bytes)], "scan.png"));
            return transfer;
        }""",
        [list(content) for content in samples.references[2:]],
    )
    view.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    view.get_by_role("button", name="Enrol").click()
    expect(view.get_by_text("Ready, with 5 usable references")).to_be_visible()

    page.get_by_role("link", name="Check").click()
    view = page.locator("#view-check")
    view.get_by_label("Person").fill(MARKUP)
    upload(view, samples.genuine)
    view.get_by_role("button", name="Check").click()
    expect(view.get_by_role("heading", name="Accept")).to_be_visible()
    shows(view.get_by_alt_text("over its closest reference"))

    page.get_by_role("link", name="People").click()
    page.get_by_role("button", name=MARKUP).click()
    expect(page.locator("#person-title")).to_have_text(MARKUP)
    expect(page.locator("#history")).to_contain_text("Accept")
    page.get_by_role("button", name="Erase this person").click()
    page.get_by_role("button", name="Erase", exact=True).click()
    expect(page.locator("#status")).to_contain_text("Erased")
    assert site.registry.people() == ["alice"]


def test_enrol_by_drawing(site, sign_in, samples):
    page = sign_in("root", "enrol")
    view = page.locator("#view-enrol")
    view.get_by_label("Person").fill("bob")
    view.get_by_role("button", name="Enrol").click()
    expect(page.get_by_role("alert")).to_contain_text("sign in the box")

    visited = draw(page, view.locator("canvas"), samples.pad(0), pointer="pen")
    view.get_by_role("button", name="Add this signature").click()
    expect(view.get_by_text("1 so far")).to_be_visible()
    view.get_by_role("button", name="Enrol").click()
    shows(view.get_by_alt_text("Reference 1"))
    (reference,) = site.registry.references("bob")
    assert reference.signature.timed
    assert reference.signature.pressure.max() == pytest.approx(0.8, abs=0.01)
    assert len(reference.signature) == pytest.approx(visited, rel=0.05)


def test_the_desk_is_worked_from_the_keyboard(site, sign_in, samples):
    site.registry.reviews.configure(spot_share=1)
    signatures = (samples.genuine, samples.stranger, samples.references[0])
    spot, forged, taken = (site.check(each).json()["check_id"] for each in signatures)
    page = sign_in("clerk", "review")
    keys = page.keyboard
    shows(page.get_by_alt_text("The reference", exact=True))
    keys.type("o+]")
    shows(page.get_by_alt_text("signature over the reference"))
    expect(page.locator("#zoom")).to_have_text("150%")
    expect(page.locator("#reference-caption")).to_have_text("Reference 2 of 5")
    offset = page.locator("#questioned").evaluate("viewport => viewport.scrollLeft")
    assert offset > 0
    expect(page.locator("#reference")).to_have_js_property("scrollLeft", offset)

    keys.type("jfn")
    keys.insert_text(MARKUP)
    keys.type(" fog\n")
    expect(page.locator("#waiting")).to_have_text("2 waiting")
    review = site.registry.check(forged).review
    assert (review.decision, review.reviewer, review.note) == ("reject", "clerk", f"{MARKUP} fog")

    site.registry.reviews.decide(taken, "reject", actor="a colleague")
    ready_to_decide(page)
    keys.type("g\n")
    expect(page.get_by_role("alert")).to_contain_text("already")
    assert site.registry.check(taken).outcome == "reject"

    ready_to_decide(page)
    keys.type("gr\n")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert site.registry.check(spot).review.decision == "accept"
    assert len(site.registry.references("alice")) == 6


def test_a_verify_key_on_a_phone(site, sign_in, samples):
    page = sign_in("mistyped", viewport={"width": 360, "height": 740}, has_touch=True)
    expect(page.get_by_role("alert")).to_contain_text("unknown")
    page.get_by_label("Key", exact=True).fill(site.keys["teller"])
    page.get_by_role("button", name="Sign in").tap()
    expect(page.get_by_role("link")).to_have_text(["Check"])

    view = page.locator("#view-check")
    view.get_by_label("Person").fill("alice")
    upload(view, samples.stranger)
    view.get_by_role("button", name="Check").tap()
    expect(view.get_by_role("heading", name="Reject")).to_be_in_viewport()
    expect(view).not_to_contain_text("Score")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    unlabelled = "controls => controls.filter(each => each.labels.length === 0).length"
    assert page.locator("input, select").evaluate_all(unlabelled) == 0

    page.get_by_role("button", name="Sign out").tap()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


@pytest.mark.skipif(not SIGNATURE_PAD.exists(), reason="needs `npm install signature_pad`")
def test_the_real_signature_pad_is_a_client(browser, site, samples):
    with browser.new_page() as page:
        app = "<canvas width=500 height=200></canvas>"
        page.route(
            f"{site.url}/app", lambda route: route.fulfill(body=app, content_type="text/html")
        )
        page.goto(f"{site.url}/app")
        page.add_script_tag(path=SIGNATURE_PAD)
        page.evaluate("window.pad = new SignaturePad(document.querySelector('canvas')); null")

        def post(route, body):
            return page.evaluate(
                f"""key => fetch("{route}", {{
                    method: "POST",
                    headers: {{Authorization: "Bearer " + key, "Content-Type": "application/json"}},
                    body: JSON.stringify({body}),
                }}).then(answer => answer.json())""",
                site.keys["root"],
            )

        draw(page, page.locator("canvas"), samples.pad(5), every=3)
        assert post("/v1/people/bob/references", "{signatures: [pad.toData()]}")["total"] == 1
        replayed = post("/v1/verify", "{person: 'bob', signature: pad.toData()}")
        pictured = post("/v1/verify", "{person: 'alice', signature: pad.toDataURL()}")
    assert (replayed["compared_as"], replayed["decision"]) == ("trace", "review")
    assert pictured["compared_as"] == "scan"
    assert pictured["score"] > site.check(samples.stranger).json()["score"]
