import pytest

from vision.recognizer import Recognizer


@pytest.fixture(scope="session")
def recognizer():
    return Recognizer()
