import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph import Policy, Reason
from paraph.decision import rules
from paraph.ink.quality import CROSSED_INK, CUT_OFF
from paraph.model import load_model

RATES = st.sampled_from([1e-6, 1e-3, 0.01, 0.2, 0.5])
POLICIES = st.builds(Policy, RATES, RATES | st.none())
FLAW = Reason("uncertain_ink", "Unclear.")


@pytest.fixture(scope="module")
def level(verifier):
    return verifier.model.calibration.level(5)


@pytest.mark.parametrize("rate", [0, 1e-6])
def test_another_name_is_never_called_inconclusive(level, rate):
    score = level.thresholds(Policy(false_reject=1e-6))[0] + 0.1 if rate else -21
    assert rules.decide(score, level, Policy(false_reject=rate)) == ("review", (rules.DIFFERS_UNREJECTED,))


def test_a_close_match_under_a_strict_policy_blames_the_policy(level):
    score = level.thresholds(Policy())[1] + 0.1
    assert rules.decide(score, level, Policy(1e-6)) == ("review", (rules.NOT_CLOSE_ENOUGH,))


def test_other_writing_alone_neither_rejects_nor_says_that_the_hand_differs(level):
    assert rules.decide(-9, level, Policy(), penalty=9) == ("review", (rules.OTHER_WRITING,))


@given(st.floats(-25, 8), POLICIES, st.floats(0, 10), st.sampled_from([(), (FLAW,), (rules.copy_of("it"),)]))
def test_every_reason_is_true_of_its_score(level, score, policy, penalty, doubts):
    decision, reasons = rules.decide(score, level, policy, doubts, penalty=penalty)
    (reject, accept), (usual_reject, usual_accept) = level.thresholds(policy), level.thresholds(Policy())
    assert reasons and set(doubts) <= set(reasons)
    assert (decision == "accept") == (rules.MATCHES in reasons) == (score >= accept and not doubts)
    assert (decision == "reject") == (score < accept and score + penalty < reject and not doubts)
    assert rules.DIFFERS not in reasons or score + penalty < reject
    assert rules.INCONCLUSIVE not in reasons or usual_reject <= score < usual_accept
    assert rules.OTHER_WRITING not in reasons or penalty > 0


@pytest.mark.parametrize("excuse", [CUT_OFF, CROSSED_INK])
def test_hidden_strokes_stand_in_the_way_of_a_rejection_alone(excuse):
    level = load_model().calibration.level(5)
    assert rules.decide(5, level, Policy(), [excuse]) == ("accept", (rules.MATCHES,))
    assert rules.decide(-20, level, Policy(), [excuse]) == ("review", (excuse, rules.DIFFERS))
