import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support.commands import cli, office, serve  # noqa: F401 - fixtures for every front end
from support.sessions import harbour

from notebound.answering.neural.catalogue import ROLES, missing
from notebound.answering.neural.meaning import is_first_time
from notebound.base.config.home import models_folder

ROOT = Path(__file__).parents[1]
MODELS = models_folder()
# A background job ignores Ctrl-C, and would hand that down to the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's sessions, indexes, settings, models and keys."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("NOTEBOUND_HOME", str(folder))
    monkeypatch.setenv("NOTEBOUND_MODELS", str(folder / "models"))
    is_first_time("asked"), is_first_time("told")
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(folder / "tiktoken"))
    keys = [
        name for name in os.environ if name.upper().endswith(("_API_KEY", "_TOKEN", "_BASE_URL", "_PROXY"))
    ]
    for name in (*keys, "OLLAMA_HOST", "HF_ENDPOINT", "HARNESS_MODEL", "NOTEBOUND_MODEL", "NANO_MODEL"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def small_models(home, monkeypatch):
    """The real models, for slow tests."""
    monkeypatch.setenv("NOTEBOUND_MODELS", str(MODELS))
    if missing(ROLES):
        pytest.skip("needs the small models: run `notebound setup --all`")


@pytest.fixture
def docs(tmp_path):
    return harbour(tmp_path / "docs")


@pytest.fixture
def checkout(tmp_path):
    """A copy of the top-level files, as someone who has cloned the project has them."""
    for path in [*ROOT.glob("*.py"), ROOT / "pyproject.toml"]:
        shutil.copy(path, tmp_path)
    (tmp_path / "src").symlink_to(ROOT / "src")
    for name in ("workspace", "output"):
        (tmp_path / name).mkdir()
        (tmp_path / name / ".gitkeep").touch()
    return tmp_path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


def _fail_if_skipped(report):
    """CI installs every program that a test needs, and sets this so that a missing one is noticed."""
    if report.skipped and os.environ.get("NOTEBOUND_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped where nothing may be: {report.longrepr}"
    return report
