import doctest

import pytest

import entitydb


def test_every_public_name_can_be_imported():
    assert [getattr(entitydb, name).__name__ for name in entitydb.__all__] == entitydb.__all__
    with pytest.raises(AttributeError):
        _ = entitydb.fitt


def test_the_example_in_the_docstring_holds():
    assert doctest.testmod(entitydb) == (0, 3)
