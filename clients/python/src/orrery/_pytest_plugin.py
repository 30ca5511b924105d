"""The fixture that pytest finds through the package's entry point."""

from collections.abc import Iterator

import pytest

from ._world import World


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "orrery(scene, rules): what the fixture orrery_world starts as")


@pytest.fixture
def orrery_world(request: pytest.FixtureRequest) -> Iterator[World]:
    """A new orrery.World. Its arguments are those of the test's `orrery` marker, if it has one."""
    marker = request.node.get_closest_marker("orrery")
    with World(*marker.args, **marker.kwargs) if marker else World() as world:
        yield world
