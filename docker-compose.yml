# See docs/operations.md. Put POSTGRES_PASSWORD and VERBETACAO_URL in a .env file beside this one.
x-site: &site
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://verbetacao:${POSTGRES_PASSWORD:?choose one of letters and digits}@postgres/verbetacao
    REDIS_URL: redis://redis
    VERBETACAO_URL: ${VERBETACAO_URL:-}
    VERBETACAO_TIME_ZONE: ${VERBETACAO_TIME_ZONE:-}
  volumes:
    - site:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-slow-check: &slow-check
  interval: 30s
  timeout: 20s
  start_period: 90s

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_USER: verbetacao
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one of letters and digits}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8 --locale-provider=icu --icu-locale=pt-BR
    command: [postgres, -c, shared_buffers=512MB, -c, work_mem=32MB, -c, random_page_cost=1.1, -c, jit=off, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=verbetacao]
      interval: 5s
      retries: 20

  # It holds nothing that matters: jobs are rows in PostgreSQL.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  web:
    <<: *site
    command: [serve, web, --bind, "0.0.0.0:8000"]
    ports:
      - ${VERBETACAO_BIND:-127.0.0.1:8000}:8000
    healthcheck:
      <<: *slow-check
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]

  worker:
    <<: *site
    command: [serve, worker]
    healthcheck: { <<: *slow-check, test: [CMD, verbetacao, is_alive, worker] }

  trainer:
    <<: *site
    command: [serve, trainer]
    healthcheck: { <<: *slow-check, test: [CMD, verbetacao, is_alive, trainer] }

  beat:
    <<: *site
    command: [serve, beat]
    healthcheck: { <<: *slow-check, test: [CMD, verbetacao, is_alive, beat] }

  gpu:
    <<: *site
    profiles: [gpu]
    build: { context: ., args: { EXTRAS: bert } }
    command: [serve, gpu]
    healthcheck: { <<: *slow-check, test: [CMD, verbetacao, is_alive, gpu] }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

volumes:
  postgres:
  site:
