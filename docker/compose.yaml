# See docs/deploying.md. Secrets and settings come from the .env beside this file.
name: feedsite

x-service: &service
  init: true
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}  # It rotates, which the default does not.

x-environment: &environment
  SECRET_KEY: ${SECRET_KEY:?set it in docker/.env}
  DATABASE_URL: postgresql://feedsite:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres:5432/feedsite
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in docker/.env}@redis:6379/0
  # Prometheus's scrapes arrive as "web".
  ALLOWED_HOSTS: ${ALLOWED_HOSTS:?set it in docker/.env},web
  FEED_TRUSTED_PROXIES: ${FRONT_NETWORK:-10.213.47}.2
  FEED_PULSE_FILE: /tmp/pulse
  GRAFANA_PASSWORD: ""  # .env is passed on whole, and this is not Feedsite's to know.

x-feedsite: &feedsite
  <<: *service
  image: feedsite
  pull_policy: never
  env_file: [{path: .env, required: false}]
  environment: *environment
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 30s  # Web gives up after 15 seconds, and a task's lease is as long.
  depends_on:
    migrate: {condition: service_completed_successfully}

x-checking: &checking
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 60s

x-background: &background
  <<: *feedsite
  healthcheck:
    <<: *checking
    test: [CMD-SHELL, 'find "$$FEED_PULSE_FILE" -newermt "20 seconds ago" | grep -q .']

services:
  proxy:
    <<: *service
    image: nginx:1.28
    ports: ["80:8080", "443:8443", "127.0.0.1:${GRAFANA_PORT:-3000}:8300"]
    volumes:
      - ./nginx/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./tls:/etc/nginx/tls:ro
      - ./acme:/var/www/acme:ro
    networks:
      front: {ipv4_address: "${FRONT_NETWORK:-10.213.47}.2"}
    stop_grace_period: 30s
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      <<: *checking
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8081/healthz"]

  web:
    <<: *feedsite
    command: feedsite serve --host 0.0.0.0 --port 8000 --workers ${WEB_WORKERS:-2}
    networks:
      default: {}
      # Fixed, because nginx looks the name up only when it starts.
      front: {ipv4_address: "${FRONT_NETWORK:-10.213.47}.3"}
    healthcheck:
      <<: *checking
      test:
        - CMD
        - python
        - -ISc
        - |
          from http.client import HTTPConnection
          web = HTTPConnection("127.0.0.1:8000", timeout=4)
          web.request("GET", "/readyz")
          raise SystemExit(web.getresponse().status != 200)

  fanout:
    <<: *background
    command: >-
      celery -q -A feedsite worker --queues fanout --concurrency ${FANOUT_PROCESSES:-2}
      --without-gossip --without-mingle --without-heartbeat

  bulk:
    <<: *background
    command: >-
      celery -q -A feedsite worker --queues bulk --concurrency ${BULK_PROCESSES:-2}
      --without-gossip --without-mingle --without-heartbeat

  webhooks:
    <<: *background
    command: >-
      celery -q -A feedsite worker --queues webhooks --concurrency 1
      --without-gossip --without-mingle --without-heartbeat

  beat:
    <<: *background
    command: celery -q -A feedsite beat

  migrate:
    <<: *feedsite
    build: {context: .., dockerfile: docker/Dockerfile}
    command: feedsite migrate --no-input
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  postgres:
    <<: *service
    image: postgres:18
    command: >-
      postgres -c max_connections=200 -c shared_buffers=${POSTGRES_SHARED_BUFFERS:-512MB}
      -c work_mem=8MB -c maintenance_work_mem=256MB -c max_wal_size=4GB
      -c random_page_cost=1.1 -c jit=off -c log_checkpoints=off -c timezone=UTC
    environment:
      POSTGRES_USER: feedsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
      # Text sorts by bytes, which is fast and survives libc upgrades; letter case follows Unicode.
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --lc-ctype=C.UTF-8
      PGUSER: feedsite
    volumes: ["postgres:/var/lib/postgresql"]
    shm_size: 512mb  # A parallel vacuum shares maintenance_work_mem, and the default is 64 MB.
    stop_grace_period: 2m
    healthcheck:
      <<: *checking
      # Over TCP, where the temporary server of the first start does not listen.
      test: [CMD, pg_isready, --quiet, --host, 127.0.0.1]
      start_period: 5m

  redis:
    <<: *service
    image: redis:7.4
    # Only keys with an expiry are evicted, which spares the broker's queues.
    command: >-
      redis-server --requirepass ${REDIS_PASSWORD:?set it in docker/.env}
      --maxmemory ${REDIS_MAXMEMORY:-1gb} --maxmemory-policy volatile-lru
      --save 900 1 --stop-writes-on-bgsave-error no
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in docker/.env}
    volumes: ["redis:/data"]
    stop_grace_period: 1m
    healthcheck:
      <<: *checking
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]

  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    secrets: [metrics_token]
    environment:
      # Not read. It makes Compose insist on a token, and replace the container when it changes.
      FEED_METRICS_TOKEN: ${FEED_METRICS_TOKEN:?set it in docker/.env}
    networks: [front]
    healthcheck:
      <<: *checking
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *service
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in docker/.env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/feedsite.json:/etc/grafana/dashboards/feedsite.json:ro
      - grafana:/var/lib/grafana
    networks: [front]
    healthcheck:
      <<: *checking
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

networks:
  # PostgreSQL and Redis are not on it. The range keeps the two fixed addresses free.
  front:
    ipam:
      config:
        - subnet: ${FRONT_NETWORK:-10.213.47}.0/24
          ip_range: ${FRONT_NETWORK:-10.213.47}.128/25
          gateway: ${FRONT_NETWORK:-10.213.47}.1

secrets:
  metrics_token: {environment: FEED_METRICS_TOKEN}

volumes:
  postgres:
  redis:
  prometheus:
  grafana:
