import pytest

checks = pytest.importorskip("sklearn.utils.estimator_checks")
estimators = pytest.importorskip("paraph.neural.estimators")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("name", estimators.__all__)
def test_check_estimator(name):
    results = checks.check_estimator(getattr(estimators, name)(), on_fail=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
    assert sum(result["status"] == "passed" for result in results) > 40
