import pytest
from support import BAZAAR, TAKE_AWAY

import cantrip


@pytest.fixture(scope="session")
def bazaar():
    return cantrip.load(BAZAAR)


@pytest.fixture(scope="session")
def take_away():
    return cantrip.load(TAKE_AWAY)


@pytest.fixture(scope="session")
def duel():
    return cantrip.load("duel")
