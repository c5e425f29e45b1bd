import pytest

from vision.eye import Eye


@pytest.fixture(scope="session")
def eye():
    return Eye()
