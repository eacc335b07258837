from dataclasses import replace
from datetime import date

import cv2
import numpy as np
import pytest
from PIL import Image

from paraph import NoSignature, ParaphError, Trace, compare
from paraph.intake import Intake
from paraph.scans import ScanKind
from paraph.signatures import Scan
from paraph.synthetic import Signer
from paraph.verification import MAX_REFERENCES, Policy, Reference, Verifier

ALICE, BOB = Signer(2), Signer(7)
KINDS = pytest.mark.parametrize("kind", ["scan", "trace"])


@pytest.fixture(scope="module")
def verifier():
    return Verifier()


def references(signer, kind="scan", acts=range(5), **details):
    return [Reference(getattr(signer, kind)(act), **details) for act in acts]


def codes(result):
    return [reason.code for reason in result.reasons]


def accepted(verifier, template, sign):
    """A genuine signature that the template accepts."""
    return next(
        each
        for each in map(sign, range(10, 40))
        if verifier.check(template, each).decision == "accept"
    )


@KINDS
@pytest.mark.parametrize("count", [1, 5, 26])
def test_genuine_scores_above_imitated_and_wrong_is_not_accepted(verifier, kind, count):
    template = verifier.enrol(references(ALICE, kind, range(count))).template
    genuine, imitated, wrong = (
        [verifier.check(template, getattr(signer, name)(act)) for act in range(50, 55)]
        for signer, name in ((ALICE, kind), (ALICE, f"forged_{kind}"), (BOB, kind))
    )
    assert np.mean([each.score for each in genuine]) > np.mean([each.score for each in imitated])
    assert "reject" not in [each.decision for each in genuine]
    assert {each.decision for each in wrong} == {"reject"}
    assert all(each.stage == 2 for each in genuine)
    assert genuine[0].confidence == pytest.approx(1 - 1 / (1 + 10 ** genuine[0].score))


@KINDS
def test_order_and_repeats_of_references_change_nothing(kind):
    sign = getattr(ALICE, kind)
    given = [sign(act) for act in range(4)]
    assert compare(sign(9), given).score == compare(sign(9), [*given[::-1], given[1]]).score


def test_the_screen_settles_a_wrong_signature_and_can_be_left_out(verifier):
    template = verifier.enrol(references(ALICE)).template
    wrong = [Signer(seed).scan(0) for seed in range(20, 30)]
    assert [verifier.check(template, each).stage for each in wrong].count(1) >= 7
    assert {Verifier(screen=False).check(template, each).stage for each in wrong} == {2}


def test_turning_a_scan_level_never_decides_alone(verifier, monkeypatch):
    template = verifier.enrol(references(ALICE)).template
    asked = [
        Image.fromarray(sign(act).pixels).rotate(degrees, Image.BICUBIC, True, fillcolor=255)
        for sign in (ALICE.scan, ALICE.forged_scan)
        for act in range(10, 16)
        for degrees in (-12, 6, 12)
    ]
    turned = [verifier.check(template, each) for each in asked]
    monkeypatch.setattr(ScanKind, "levelled", lambda *_: None)
    for result, each in zip(turned, asked, strict=True):
        assert result.decision in ("review", verifier.check(template, each).decision)
    assert any(codes(each)[:2] == ["askew", "match"] for each in turned)


def test_a_policy_of_no_false_rejects_never_rejects(verifier):
    template = verifier.enrol(references(ALICE)).template
    result = verifier.check(template, BOB.scan(0), Policy(max_false_reject=0))
    assert (result.decision, result.stage) == ("review", 2)


def test_a_rescaled_copy_of_a_reference_is_reviewed_and_never_enrolled_twice(verifier):
    kept = references(ALICE)
    copy = Scan(
        cv2.resize(ALICE.scan(3).pixels, None, fx=0.8, fy=0.8, interpolation=cv2.INTER_AREA)
    )
    result = verifier.check(verifier.template(kept), copy)
    assert (result.decision, codes(result)[0]) == ("review", "copy_of_reference")
    assert verifier.enrol([Reference(copy)], kept).added == []


@KINDS
def test_a_strangers_signature_is_held_until_confirmed_as_a_second_style(verifier, kind):
    own, [odd] = references(ALICE, kind), references(BOB, kind, [0])
    for enrolment in (verifier.enrol([odd, *own]), verifier.enrol([odd], own)):
        assert [each.id for each in enrolment.held] == [odd.id]
        assert verifier.check(enrolment.template, getattr(BOB, kind)(1)).decision == "reject"
    kept = [*own, replace(odd, status="confirmed")]
    both = verifier.enrol(references(BOB, kind, [1, 2]), kept)
    assert [each.status for each in both.added] == ["confirmed", "confirmed"]
    assert verifier.check(both.template, getattr(BOB, kind)(5)).score > 0
    questioned = getattr(ALICE, kind)(9)
    assert verifier.check(both.template, questioned) == verifier.check(
        verifier.template(own), questioned
    )


def test_two_references_that_disagree_vouch_for_nobody(verifier):
    enrolment = verifier.enrol([Reference(ALICE.scan(0)), Reference(BOB.scan(0))])
    assert len(enrolment.held) == 2
    result = verifier.check(enrolment.template, BOB.scan(1))
    assert (result.decision, codes(result)) == ("review", ["unconfirmed_references"])


def test_old_references_turn_a_reject_into_review(verifier):
    old = references(ALICE, signed=date(2010, 1, 1))
    result = verifier.check(verifier.template(old), BOB.scan(0), today=date(2015, 1, 3))
    assert (result.decision, codes(result)[0]) == ("review", "old_references")
    assert (
        verifier.check(verifier.template(old), BOB.scan(0), today=date(2014, 12, 30)).decision
        == "reject"
    )
    assert (
        verifier.check(verifier.template([*old, Reference(ALICE.scan(7))]), BOB.scan(0)).decision
        == "reject"
    )


def test_what_is_closest_to_a_known_forgery_is_not_accepted(verifier):
    kept = references(ALICE)
    passed = accepted(verifier, verifier.template(kept), ALICE.scan)
    template = verifier.enrol([Reference(passed, forgery=True)], kept).template
    assert verifier.check(template, passed).decision != "accept"


@KINDS
def test_an_accepted_act_presented_again_is_reviewed(verifier, kind):
    template = verifier.template(references(ALICE, kind))
    result = verifier.check(template, accepted(verifier, template, getattr(ALICE, kind)))
    others = [verifier.check(template, getattr(ALICE, kind)(act)).fingerprint for act in (60, 61)]
    assert verifier.reused(result, [*others, b"another kind"]) == result
    assert codes(verifier.reused(result, [*others, result.fingerprint]))[0] == "reused"


def test_of_several_signatures_none_is_accepted(verifier):
    template = verifier.template(references(ALICE))
    page = Intake((BOB.scan(0), accepted(verifier, template, ALICE.scan)), "", "")
    result = verifier.check(template, page)
    assert (result.decision, codes(result)[0]) == ("review", "several_signatures")
    assert [each.decision for each in result.signatures] == ["reject", "review"]


def test_a_page_that_may_hold_another_signature_is_not_settled(verifier):
    template = verifier.template(references(ALICE))
    for scan in (accepted(verifier, template, ALICE.scan), BOB.scan(0)):
        assert verifier.check(template, scan).decision != "review"
        result = verifier.check(template, Intake((scan,), "", "", may_hold_more=True))
        assert (result.decision, codes(result)[0]) == ("review", "other_handwriting")


def test_a_signature_that_was_hard_to_clean_is_not_rejected(verifier):
    template = verifier.template(references(ALICE))
    result = verifier.check(template, replace(BOB.scan(0), doubt=0.2))
    assert (result.decision, codes(result)[0]) == ("review", "obscured")
    own = replace(accepted(verifier, template, ALICE.scan), doubt=0.2)
    assert verifier.check(template, own).decision == "accept"


def test_deleting_the_times_cannot_earn_an_accept(verifier):
    template = verifier.template(references(ALICE, "trace"))
    results = [
        verifier.check(template, Trace(trace.x, trace.y, stroke=trace.stroke, y_up=False))
        for trace in map(ALICE.trace, range(10, 20))
    ]
    assert {each.decision for each in results} == {"review"}
    assert any("no_timing" in codes(each) for each in results)
    assert all("compared_as_drawing" in codes(each) for each in results)


def test_one_kind_is_checked_against_the_other_as_a_drawing(verifier):
    for enrolled, questioned in (("scan", "trace"), ("trace", "scan")):
        template = verifier.template(references(ALICE, enrolled))
        own, wrong = (
            verifier.check(template, getattr(each, questioned)(9)) for each in (ALICE, BOB)
        )
        assert (own.compared_as, wrong.decision) == ("drawn", "reject")
        assert own.score > wrong.score


def test_a_signature_too_small_to_judge_is_never_rejected(verifier):
    tiny = cv2.resize(BOB.scan(0).pixels, None, fx=0.13, fy=0.13, interpolation=cv2.INTER_AREA)
    result = verifier.check(verifier.template(references(ALICE)), tiny)
    assert (result.decision, codes(result)[0]) == ("review", "too_small")


@KINDS
def test_identification_names_the_signer_and_not_a_stranger(verifier, kind):
    templates = {f"p{seed}": verifier.template(references(Signer(seed), kind)) for seed in range(4)}
    own, stranger = (
        verifier.identify(verifier.probe(getattr(Signer(seed), kind)(9)), templates, 4)
        for seed in (2, 30)
    )
    assert (own.person, own.candidates[0].person, stranger.person) == ("p2", "p2", None)


def test_bad_calls_name_their_cause(verifier):
    with pytest.raises(ParaphError, match="at least one reference"):
        compare(ALICE.scan(0), [])
    with pytest.raises(NoSignature):
        compare(ALICE.scan(0), [np.full((100, 300), 255, np.uint8)])
    with pytest.raises(ParaphError, match=f"at most {MAX_REFERENCES}"):
        verifier.enrol([Reference(ALICE.scan(0))] * (MAX_REFERENCES + 1))


def test_a_strangers_untimed_trace_is_held_against_timed_references(verifier):
    odd = BOB.trace(0)
    offered = Reference(Trace(odd.x, odd.y, stroke=odd.stroke, y_up=False))
    assert len(verifier.enrol([offered], references(ALICE, "trace")).held) == 1
