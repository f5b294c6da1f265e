import json
import logging
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from django.db import IntegrityError
from django.test import Client
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from prometheus_client.parser import text_string_to_metric_families

from feedsite import logs, tracing
from feedsite.database import execute
from outbox import heartbeats
from outbox.processing import ATTEMPTS
from outbox.tallies import save_tallies, saved_tallies
from tests.operating.test_postgres_down import postgres_down
from tests.support.factories import add_followers
from tests.support.people import Person
from tests.support.programs import require_program
from tests.support.state import redis_down
from tests.support.workers import at_once, drain
from timelines import fanout

ROOT = Path(__file__).parents[2]
ALERTS = ROOT / "docker" / "prometheus" / "alerts.yml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
PANELS = json.loads((ROOT / "docker" / "grafana" / "feedsite.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel.get("targets", ())]


def scrape(caller):
    families = text_string_to_metric_families(caller.send("GET", "/metrics").text)
    return [sample for family in families for sample in family.samples]


def value(samples, name, **labels):
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


@pytest.fixture
def busy(reader, author, service, monkeypatch):
    save_tallies(), execute("DELETE FROM outbox_tallied")
    monkeypatch.setattr(fanout, "INLINE_AUDIENCE", 2), monkeypatch.setattr(fanout, "CHUNK_SIZE", 2)
    reader.follow(author), add_followers(author.id, 4)
    reader.feed()
    author.post(), reader.post()
    drain()
    reader.feed(mode="ranked", limit=1), Client().get("/login")
    with redis_down():
        reader.feed(mode="ranked", limit=1)
    author.post(), author.post()
    execute("UPDATE outbox_event SET dead_at = now() WHERE id = (SELECT max(id) FROM outbox_event)")
    heartbeats._recorded_at.clear(), heartbeats.record_heartbeat()
    return scrape(service)


def test_the_figures(busy):
    assert value(busy, "feed_outbox_pending", consumer="timelines") == 1
    assert value(busy, "feed_dead_letters", kind="post.created") == 1
    assert value(busy, "feed_heartbeat_age_seconds", process="beat") < 60
    assert value(busy, "feed_heartbeat_age_seconds", process="bulk") == float("inf")
    assert [value(busy, "feed_delivery_seconds_count", tasks=n) for n in ("one", "chunks")] == [
        1,
        1,
    ]
    # A follower's timeline, and an author's own.
    assert value(busy, "feed_timeline_writes_total", author_class="small", outcome="inserted") == 2
    assert (value(busy, "feed_written_bytes_total"), value(busy, "feed_shard_writes_total")) == (
        16,
        6,
    )
    assert value(busy, "feed_read_seconds_count", mode="chronological", source="sql") >= 1
    assert value(busy, "feed_redis_key_bytes", kind="timelines") > 0


def test_every_query_names_real_metrics_and_labels(busy):
    labels = {rule["record"]: set() for rule in RULES if "record" in rule}
    for sample in busy:
        labels.setdefault(sample.name, {"instance"}).update(sample.labels)
    for query in QUERIES + [rule["expr"] for rule in RULES]:
        names = re.findall(r"\b(?:feed|django)[_:][\w:]+", query)
        assert set(names) - labels.keys() == set(), query
        grouped = re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", query)))
        used = {*grouped, *re.findall(r"\b([a-z]+)!?=", query)}
        assert used <= set.union(*(labels[name] for name in names)), query


def test_metrics_outlive_either_server(service, settings):
    settings.FEED_METRICS_TOKEN = service.token
    for down, server, kept in (
        (redis_down, "redis", "feed_outbox_pending"),
        (postgres_down, "postgres", "feed_redis_used_bytes"),
    ):
        with down():
            samples = scrape(service)
        assert (
            value(samples, "feed_server_up"),
            value(samples, "feed_server_up", server=server),
        ) == (1, 0)
        assert kept in {sample.name for sample in samples}


def test_every_alert_has_its_runbook_entry():
    runbook = (ROOT / "docs" / "runbook.md").read_text()
    for rule in filter(lambda rule: "alert" in rule, RULES):
        assert rule["annotations"]["runbook_url"] == f"docs/runbook.md#{rule['alert'].lower()}"
        assert f"\n### {rule['alert']}\n" in runbook


def series(name, values):
    return {"series": name, "values": values}


def firing(*names):
    samples = [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in names]
    query = 'count by (alertname) (ALERTS{alertstate="firing"})'
    return [{"expr": query, "eval_time": "15m", "exp_samples": samples}]


def site_series(in_time, failing, age):
    """Of a thousand a minute of everything."""
    total, quick = "0+1000x20", f"0+{in_time}x20"
    return [
        series('feed_api_request_seconds_count{route="v1/feed",status="200"}', total),
        series('feed_api_request_seconds_bucket{route="v1/feed",status="200",le="0.2"}', quick),
        series('django_http_responses_total_by_status_total{status="503"}', f"0+{failing}x20"),
        series("feed_post_acknowledgement_seconds_count", total),
        series('feed_post_acknowledgement_seconds_bucket{le="0.35"}', quick),
        series('feed_delivery_seconds_count{tasks="one"}', total),
        series('feed_delivery_seconds_bucket{tasks="one",le="5.0"}', quick),
        series('feed_heartbeat_age_seconds{process="beat"}', f"{age}x20"),
        series('feed_outbox_oldest_age_seconds{consumer="counts"}', f"{age}x20"),
        series('feed_dead_letters{consumer="counts",kind="a"}', f"{failing}x20"),
        series('feed_server_up{server="redis"}', f"{1 - failing}x20"),
    ]


def test_promtool_finds_the_alerts_quiet_when_well_and_firing_when_not(tmp_path):
    promtool = require_program("promtool")
    troubles = [rule["alert"] for rule in RULES if rule.get("alert") not in (None, "NoMetrics")]
    tests = [
        {"input_series": site_series(995, 0, 2), "promql_expr_test": firing()},
        {"input_series": site_series(980, 1, 90), "promql_expr_test": firing(*troubles)},
        {"input_series": [], "promql_expr_test": firing("NoMetrics")},
    ]
    panels = [
        {"record": f"p{n}", "expr": q.replace("$__rate_interval", "5m")}
        for n, q in enumerate(QUERIES)
    ]
    (tmp_path / "panels.yml").write_text(json.dumps({"groups": [{"name": "p", "rules": panels}]}))
    (tmp_path / "tests.yml").write_text(
        json.dumps({"rule_files": [str(ALERTS)], "tests": [{"interval": "1m", **t} for t in tests]})
    )
    for arguments in (["check", "rules", ALERTS, "panels.yml"], ["test", "rules", "tests.yml"]):
        done = subprocess.run(
            [promtool, *arguments], cwd=tmp_path, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr


def test_a_log_line_is_json_without_what_an_error_quotes(author, caplog):
    words = author.get("/v1/users/me")["handle"].upper()
    try:
        execute("UPDATE graph_account SET handle = %(words)s", {"words": words})
    except IntegrityError as error:
        quoted = str(error)
        logging.getLogger("test").exception("It failed", extra={"request": words})
    line = logs.Formatter().format(caplog.records[-1])
    assert (words in quoted, words in line) == (True, False)
    assert json.loads(line)["error"].startswith("IntegrityError (SQLSTATE 23514) at feedsite/")


def test_one_trace_and_one_id_run_from_the_request_to_redis(reader, author, settings, monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(tracing, "_tracer", lambda: provider.get_tracer("test"))
    monkeypatch.setattr(fanout, "INLINE_AUDIENCE", 0)
    reader.follow(author)
    settings.FEED_TRACING, trace_id = True, "ab" * 16
    headers = {"traceparent": f"00-{trace_id}-{'cd' * 8}-01"}
    response = Person(author.account).send("POST", "/v1/posts", {"content": "x"}, headers)
    drain()
    spans = {span.context.span_id: span for span in exporter.get_finished_spans()}
    assert {f"{span.context.trace_id:x}" for span in spans.values()} == {trace_id}
    assert {span.attributes["correlation_id"] for span in spans.values()} == {
        response["X-Request-ID"]
    }
    span, way = [span for span in spans.values() if span.name.startswith("redis")][-1], []
    while span:
        way.insert(0, span.name.removesuffix("SHA"))
        span = spans.get(span.parent.span_id)
    assert way == ["POST /v1/posts", "post.created", "fanout.plan", "fanout.chunk", "redis EVAL"]


def test_scrapes_at_one_moment_count_nothing_twice(site):
    ATTEMPTS.add(5, "race", "done")
    at_once(6, lambda _: save_tallies())
    assert saved_tallies()[ATTEMPTS.name]["race", "done"] == 5
