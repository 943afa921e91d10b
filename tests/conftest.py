import hypothesis
import pytest

import d3dfootprint as fp

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=300,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(params=fp.available_targets())
def target(request):
    with fp.use_target(request.param):
        yield request.param
