import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's sessions, indexes, settings and keys."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("NOTEBOUND_HOME", str(folder))
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(folder / "tiktoken"))
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "HF_TOKEN", "HARNESS_MODEL", "NOTEBOUND_MODEL"):
        monkeypatch.delenv(name, raising=False)
    return folder
