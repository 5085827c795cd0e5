import pytest


@pytest.fixture(autouse=True, scope="module")
def own_cache(tmp_path_factory):
    """So that no test writes into the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DPAGE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
