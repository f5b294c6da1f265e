# Series from feed_outbox_*, feed_delivery_*, feed_heartbeat_* and the like describe the whole site,
# and every web process reports the same, so they are combined with max and never with sum.
groups:
  - name: feedsite-objectives
    rules:
      - alert: FeedReadsSlow
        expr: |
          sum(rate(feed_api_request_seconds_bucket{route="v1/feed", le="0.2"}[5m]))
            / sum(rate(feed_api_request_seconds_count{route="v1/feed"}[5m])) < 0.99
        for: 5m
        labels: {severity: page}
        annotations:
          summary: The p99 of feed reads is over 200 ms.
          runbook_url: docs/runbook.md#feedreadsslow
      - alert: PostingSlow
        expr: |
          sum(rate(feed_post_acknowledgement_seconds_bucket{le="0.35"}[5m]))
            / sum(rate(feed_post_acknowledgement_seconds_count[5m])) < 0.99
        for: 5m
        labels: {severity: page}
        annotations:
          summary: The p99 of acknowledging a post is over 350 ms.
          runbook_url: docs/runbook.md#postingslow
      - alert: PostsLate
        expr: |
          sum(max by (tasks) (rate(feed_delivery_seconds_bucket{le=~"5(.0)?"}[5m])))
            / sum(max by (tasks) (rate(feed_delivery_seconds_count[5m]))) < 0.99
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Fewer than 99% of posts are visible within 5 seconds.
          runbook_url: docs/runbook.md#postslate
      - alert: RequestsFailing
        # Over the budget of 0.01% for an hour, and still going on.
        expr: |
          feed:failing_requests:ratio_1h > 0.0001 and feed:failing_requests:ratio_5m > 0.0001
        for: 2m
        labels: {severity: page}
        annotations:
          summary: Fewer than 99.99% of requests are served.
          runbook_url: docs/runbook.md#requestsfailing
      - alert: DeadLetters
        expr: max by (consumer, kind) (feed_dead_letters) > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.kind }} for {{ $labels.consumer }} has dead letters."
          runbook_url: docs/runbook.md#deadletters
      - record: feed:failing_requests:ratio_5m
        expr: |
          sum(rate({__name__=~"feed_api_request_seconds_count|django_http_responses_total_by_status_total", status=~"5.."}[5m]))
            / sum(rate({__name__=~"feed_api_request_seconds_count|django_http_responses_total_by_status_total"}[5m]))
      - record: feed:failing_requests:ratio_1h
        expr: |
          sum(rate({__name__=~"feed_api_request_seconds_count|django_http_responses_total_by_status_total", status=~"5.."}[1h]))
            / sum(rate({__name__=~"feed_api_request_seconds_count|django_http_responses_total_by_status_total"}[1h]))
  - name: feedsite-stalls
    rules:
      - alert: NoHeartbeat
        expr: min by (process) (feed_heartbeat_age_seconds) > 30
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.process }} has shown no sign of life."
          runbook_url: docs/runbook.md#noheartbeat
      - alert: OutboxStalled
        # An endpoint that is down makes webhooks wait by design.
        expr: max by (consumer) (feed_outbox_oldest_age_seconds{consumer!="webhooks"}) > 60
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "A row for {{ $labels.consumer }} has been pending for over a minute."
          runbook_url: docs/runbook.md#outboxstalled
      - alert: ServerDown
        expr: min by (server) (feed_server_up) == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.server }} does not answer."
          runbook_url: docs/runbook.md#serverdown
      - alert: NoMetrics
        expr: absent(feed_server_up)
        for: 2m
        labels: {severity: page}
        annotations:
          summary: No web process is being scraped, so no other alert can fire.
          runbook_url: docs/runbook.md#nometrics
