import base64
import io
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from PIL import Image

from paraph import Registry
from paraph.decision import rules
from paraph.decision.result import Decision
from paraph.registry.cases.log import Submission, log_cases
from paraph.registry.cases.scoring import CRASHED, Verdict
from paraph.registry.storage.originals import read_original

TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


def act(client, case, action, **fields):
    return client.post(f"cases/{case}/decisions", json={"action": action, **fields})


def picture(uri):
    return Image.open(io.BytesIO(base64.b64decode(uri.partition(",")[2])))


def test_an_audit_and_a_doubted_case_look_the_same_to_a_reviewer(tmp_path, serve, lenient, signature):
    """One image goes to three offices, whose machines accept, doubt and reject it."""
    transcripts, audits = [], []
    opinions = {
        Decision.ACCEPT: (4.0, (rules.MATCHES,)),
        Decision.REVIEW: (0.0, (rules.ABSTAINED, rules.OTHER_WRITING, rules.INCONCLUSIVE, rules.FEW_REFERENCES)),
        Decision.REJECT: (-4.0, (rules.DIFFERS,)),
    }
    for decision, (score, reasons) in opinions.items():
        with Registry(tmp_path / decision, lenient) as registry:
            registry.enroll("ann", [signature(1, number) for number in (1, 2)])
            result = replace(lenient.unusable(CRASHED), decision=decision, score=score, reasons=reasons)
            scored = (
                Submission(("ann",), read_original(signature(1, 4)), "scanner"),
                Verdict(result, "ann", {"ann": (1, 2)}),
            )
            with registry.database.writing() as connection:
                audits += [case.audit for case in log_cases(connection, [scored], audit_share=1)]
            rita = serve(registry).rita
            responses = [
                rita.post("queue/claim"),
                *(rita.get(f"cases/1{part}") for part in ("", "/evidence", "/pages/1", "/image")),
                *(act(rita, 1, action, note="x") for action in ("note", "promote", "escalate", "accept", "undo")),
                *(act(rita, 1, action) for action in ("reject", "accept", "undo", "accept", "promote")),
            ]
            transcripts.append([(each.status_code, list(each.headers), TIME.sub("", each.text)) for each in responses])
    assert audits == [True, False, False]
    assert transcripts[0] == transcripts[1] == transcripts[2]
    assert [status for status, *_ in transcripts[0][:3]] == [200, 403, 200]


def test_a_reviewer_is_warned_of_what_the_eye_cannot_see(api, office, signature):
    for _ in range(2):
        office.verify(signature(1, 1), "ann")
    cases = api.rita.post("queue/claim?count=2").json()["cases"]
    codes = [[warning["code"] for warning in case["warnings"]] for case in cases]
    assert codes == [["copy_of_reference"], ["copy_of_reference", "seen_before"]]


def test_two_reviewers_never_get_the_same_case(registry, serve):
    api, waiting = serve(registry), [registry.verify(b"junk", "ann").id for _ in range(12)]

    def work(client):
        done = []
        while cases := client.post("queue/claim?count=2").json()["cases"]:
            done.append(act(client, cases[0]["id"], "reject").json()["id"])
        return done

    with ThreadPoolExecutor() as pool:
        assert sorted(case for done in pool.map(work, [api.rita, api.sam, api.admin]) for case in done) == waiting
    assert api.rita.post("queue/claim").json().items() >= {"cases": [], "backlog": 0}.items()


def test_a_reviewer_reaches_only_the_queue_and_their_own_decisions(api, office):
    office.verify(b"junk", "ann")
    api.rita.post("queue/claim")
    assert act(api.sam, 1, "accept").status_code == 409
    for _ in range(2):
        assert api.rita.post(
            "cases/1/decisions", json={"action": "reject"}, headers={"Idempotency-Key": "k"}
        ).is_success
    assert api.rita.get("cases/1/image").content == b"junk"
    assert [api.sam.get(f"cases/{number}/image").status_code for number in (1, 2)] == [409, 409]
    assert act(api.rita, 1, "accept", overrule=True).status_code == 403
    history = act(api.admin, 1, "accept", overrule=True).json()["reviews"]
    assert [(each["reviewer"], each["action"]) for each in history] == [("rita", "reject"), ("admin", "accept")]


def test_evidence_lines_the_signatures_up_and_marks_the_page(api, office, signature):
    blank = Image.new("L", (300, 200), 255)
    blank.save(file := io.BytesIO(), "TIFF", save_all=True, append_images=[Image.open(signature(2, 4))])
    case = office.verify(file.getvalue(), ["ann", "bob"], page=2, force_review=True)
    evidence = api.rita.get("cases/1/evidence").json()

    assert [each["name"][:3] for each in evidence["references"]] == ["bob"] * 3 + ["ann"] * 3
    for drawing in evidence["questioned"], *evidence["references"]:
        ink = 255.0 - np.asarray(picture(drawing["picture"]))
        left, top, width, height = drawing["frame"]
        y, x = np.meshgrid(*map(np.linspace, (top, left), (top + height, left + width), ink.shape), indexing="ij")
        assert np.allclose([np.average(each, weights=ink) for each in (x, y, x * x + y * y)], [0, 0, 1], atol=0.03)
    assert picture(evidence["stroke_map"]).size == picture(evidence["questioned"]["picture"]).size
    sheet = evidence["document"]
    assert (sheet["page"], sheet["pages"]) == (2, 2)
    assert np.allclose(np.multiply(sheet["box"], picture(sheet["picture"]).size * 2), case.result.box)
    assert picture(api.rita.get("cases/1/pages/1").json()["picture"]).size == blank.size
    assert api.rita.get("cases/1/pages/3").status_code == 422


def test_cases_without_a_signature_still_show_what_there_is(api, office, signature):
    office.verify(Image.new("L", (300, 200), 255), "ann")
    office.verify(signature(1, 4), "ann", page=9)
    office.verify(b"junk", "ann")
    crashed = Submission(("ann",), read_original(signature(1, 5)), "batch"), Verdict(office.verifier.unusable(CRASHED))
    with office.database.writing() as connection:
        log_cases(connection, [crashed, (Submission(("unknown",), None, "batch"), crashed[1])], 0)
    shown = [api.rita.get(f"cases/{number}/evidence").json() for number in range(1, 6)]
    assert [(bool(each["document"]), len(each["references"]), each["questioned"]) for each in shown] == [
        *[(True, 3, None)] * 2,
        *[(False, 3, None)] * 2,
        (False, 0, None),
    ]
