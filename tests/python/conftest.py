import pytest
from support import serve

import orrery


@pytest.fixture
def server():
    with serve() as started:
        yield started


@pytest.fixture(params=["in the process", "served"])
def session(request):
    """Each test that takes this runs on a World and on a Connection."""
    is_served = request.param == "served"
    with orrery.connect(request.getfixturevalue("server").address) if is_served else orrery.World() as opened:
        yield opened
