name: zhupi

x-zhupi: &zhupi
  build: { context: .., dockerfile: docker/Dockerfile }
  init: true
  restart: unless-stopped
  volumes: ["data:/data"]
  environment:
    DATABASE_URL: postgres://zhupi:${POSTGRES_PASSWORD:?put a random POSTGRES_PASSWORD in docker/.env}@postgres/zhupi
    REDIS_URL: redis://redis/0
    ZHUPI_URL: ${ZHUPI_URL:-}
    HF_ENDPOINT: ${HF_ENDPOINT:-https://huggingface.co}

x-background: &background
  <<: *zhupi
  # The web server migrates the database before it answers.
  depends_on:
    web: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, zhupi, alive]
    interval: 60s
    start_period: 30s

services:
  web:
    <<: *zhupi
    command: [run, web, --host, 0.0.0.0]
    ports: ["${ZHUPI_BIND:-127.0.0.1}:8000:8000"]
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/api/health')"]
      interval: 10s
      start_period: 10m

  worker:
    <<: *background
    command: [run, worker]

  trainer:
    <<: *background
    command: [run, trainer]

  gpu-trainer:
    <<: *background
    profiles: [gpu]
    build: { context: .., dockerfile: docker/Dockerfile, args: { TORCH_INDEX: "" } }
    command: [run, trainer]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  beat:
    <<: *background
    command: [run, beat]

  # Messages hold only job ids, and lost ones are sent again, so Redis keeps nothing.
  redis:
    image: redis:7-alpine
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 10s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: zhupi
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, zhupi]
      interval: 10s

volumes:
  data:
  database:
