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
hypothesis.settings.register_profile(
    "brief", hypothesis.settings.get_profile("seeded"), max_examples=60
)
if hypothesis.settings.get_current_profile_name() != "brief":
    hypothesis.settings.load_profile("seeded")


@pytest.fixture(params=fp.available_targets())
def target(request):
    with fp.use_target(request.param):
        yield request.param


@pytest.fixture
def cli(capfd):
    """Runs the command line here, and gives its exit status, output and errors."""
    from d3dfootprint.cli import main

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capfd.readouterr()

    return run


@pytest.fixture(autouse=True)
def _eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture
def as_on_a_terminal(monkeypatch):
    """Wraps text at the terminal's width, although the tests redirect it."""
    monkeypatch.setattr("d3dfootprint.cli.terminal._UNWRAPPED_WIDTH", None)
