import stat

import pytest
from django.core.exceptions import ImproperlyConfigured

from feedsite.launcher.addresses import resolve_addresses


@pytest.fixture(autouse=True)
def data(monkeypatch, tmp_path):
    for name in ("DATABASE_URL", "REDIS_URL", "CELERY_BROKER_URL", "SECRET_KEY"):
        monkeypatch.setenv(name, "")
    monkeypatch.setenv("FEED_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def test_secrets_are_private_kept_and_each_directory_has_its_own(data, monkeypatch):
    first = resolve_addresses()
    assert resolve_addresses() == first
    assert stat.S_IMODE((data / "secrets.json").stat().st_mode) == 0o600
    monkeypatch.setenv("FEED_DATA_DIR", str(data / "other"))
    assert resolve_addresses().secret_key != first.secret_key


def test_each_setting_wins_on_its_own(monkeypatch):
    embedded = resolve_addresses()
    monkeypatch.setenv("REDIS_URL", "redis://cache.invalid/2")
    mixed = resolve_addresses()
    assert mixed.redis_url == mixed.broker_url == "redis://cache.invalid/2"
    assert (mixed.database_url, mixed.secret_key) == (embedded.database_url, embedded.secret_key)
    monkeypatch.setenv("CELERY_BROKER_URL", "amqp://broker.invalid")
    assert resolve_addresses().broker_url == "amqp://broker.invalid"


def test_a_redis_socket_is_respelled_for_the_broker(monkeypatch):
    monkeypatch.setenv("REDIS_URL", "unix:///run/redis.sock?db=3")
    assert resolve_addresses().broker_url == "redis+socket:///run/redis.sock?virtual_host=3"


@pytest.mark.parametrize("url", ["sqlite:///hunter2", "postgres://me:hunter2/@db.invalid/feed"])
def test_a_bad_url_is_refused_without_showing_its_password(monkeypatch, url):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL") as refusal:
        resolve_addresses()
    assert "hunter2" not in str(refusal.value)


def test_damaged_secrets_are_reported_and_not_replaced(data):
    data.mkdir()
    (data / "secrets.json").write_text("{")
    with pytest.raises(ImproperlyConfigured, match="damaged"):
        resolve_addresses()
    assert (data / "secrets.json").read_text() == "{"


def test_a_clusters_url_names_its_seeds(monkeypatch):
    monkeypatch.setenv(
        "REDIS_URL", "rediss+cluster://me:p%40ss@one.invalid:7000,[::1]?ssl_ca_certs=a"
    )
    with pytest.raises(ImproperlyConfigured, match="Set CELERY_BROKER_URL"):
        resolve_addresses()
    monkeypatch.setenv("CELERY_BROKER_URL", "amqp://broker.invalid")
    addresses = resolve_addresses()
    assert addresses.redis_seeds == [("one.invalid", 7000), ("::1", 6379)]
    assert addresses.redis_url == "rediss://me:p%40ss@cluster?ssl_ca_certs=a"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://one.invalid,two.invalid", "must begin with redis.cluster://"),
        ("redis+cluster://one.invalid:7000,two.invalid:x", "bad host or port"),
        ("redis+cluster://", "names no node"),
    ],
)
def test_a_bad_list_of_nodes_is_refused(monkeypatch, url, cause):
    monkeypatch.setenv("REDIS_URL", url)
    with pytest.raises(ImproperlyConfigured, match=cause):
        resolve_addresses()
