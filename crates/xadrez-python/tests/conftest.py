"""What all the tests share."""

import pytest

pytest.register_assert_rewrite("twins")


def pytest_collection_modifyitems(items):
    """The check that every name was compared needs the comparisons to have run."""
    items.sort(key=lambda item: item.name == "test_every_shared_name_has_been_compared")
