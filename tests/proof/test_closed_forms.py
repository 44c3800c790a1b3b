"""Quick versions of the checks that analysis/verification.py plots."""

import pytest

from analysis.verification import CHECKS, LIMIT, compare
from tests.proof.plant_faults import FAULTS, ROOT


@pytest.mark.parametrize("name", CHECKS)
def test_agrees_with_its_closed_form(name):
    table = compare(name, effort=1)
    assert len(table) >= 3
    assert (table.z.abs() < LIMIT).all(), table.to_string()


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.check)
def test_a_fault_can_still_be_planted(fault):
    assert (ROOT / "ecosim" / fault.file).read_text().count(fault.right) == 1
