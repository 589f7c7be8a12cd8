# Trailtext for production. Copy .env.example to .env, fill it in, then:
#   docker compose up --detach --build
name: trailtext

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-health: &health
  interval: 20s
  timeout: 10s
  retries: 3
  start_period: 60s

x-redis-url: &redis-url redis://:${TRAILTEXT_REDIS_PASSWORD:?set it in .env}@redis:6379/0

x-image: &image
  <<: *service
  build:
    context: .
    dockerfile: infra/Dockerfile
    args:
      MAPLIBRE: ${TRAILTEXT_BUILD_MAPLIBRE:-}
      PLUGINS: ${TRAILTEXT_BUILD_PLUGINS:-}
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-application: &application
  <<: *image
  env_file: .env
  environment:
    TRAILTEXT_PUBLIC_URL: ${TRAILTEXT_PUBLIC_URL:?set it in .env}
    TRAILTEXT_ADMIN_TOKEN: ${TRAILTEXT_ADMIN_TOKEN:?set it in .env}
    TRAILTEXT_SECRET_KEY: ${TRAILTEXT_SECRET_KEY:?set it in .env}
    TRAILTEXT_REDIS_URL: *redis-url
    TRAILTEXT_S3_URL: http://minio:9000
    TRAILTEXT_FLOWER_URL: ${TRAILTEXT_FLOWER_URL:-http://127.0.0.1:${TRAILTEXT_FLOWER_PORT:-5555}}
    TRAILTEXT_DATA_DIR: /data
  volumes:
    - cache:/data
    # Mounted in the working directory, so that config/sources.toml means the same file as outside.
    - ./config:/data/config:ro
  depends_on:
    redis:
      condition: service_healthy
    minio:
      condition: service_healthy

services:
  api:
    <<: *application
    command: [python, -m, trailtext_api, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${TRAILTEXT_API_PORT:-8000}:8000
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8000/healthz"]

  # A worker for each queue, and the scheduler. Together they hold one copy of the libraries.
  workers:
    <<: *application
    command: [python, -m, trailtext_workers]
    healthcheck:
      <<: *health
      test: [CMD, python, -m, trailtext_workers.health, fetch, render, send, refresh, scheduler]

  flower:
    <<: *image
    command:
      - python
      - -m
      - celery
      - flower
      - --address=0.0.0.0
      - --port=5555
      - --db=/data/flower-tasks
      - --read_only=true
      - --max_tasks=2000
      - --tasks_columns=name,state,args,result,exception,received,runtime
      - --persistent=true
      - --state_save_interval=60000
      - --purge_offline_workers=60
    volumes:
      - flower:/data
    environment:
      CELERY_BROKER_URL: *redis-url
      FLOWER_BASIC_AUTH: admin:${TRAILTEXT_FLOWER_PASSWORD:?set it in .env}
    ports:
      - 127.0.0.1:${TRAILTEXT_FLOWER_PORT:-5555}:5555
    depends_on:
      redis:
        condition: service_healthy
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:5555/healthcheck"]

  redis:
    <<: *service
    image: ${TRAILTEXT_REDIS_IMAGE:-redis:8-alpine}
    user: redis
    command: [sh, /start-redis.sh]
    environment:
      REDISCLI_AUTH: ${TRAILTEXT_REDIS_PASSWORD:?set it in .env}
    volumes:
      - ./infra/start-redis.sh:/start-redis.sh:ro
      - redis:/data
    healthcheck:
      <<: *health
      interval: 5s
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  minio:
    <<: *service
    # MinIO publishes no images. Silo is a maintained fork with the same settings.
    image: ${TRAILTEXT_MINIO_IMAGE:-pgsty/silo:RELEASE.2026-11-12T00-00-00Z}
    command: [server, /data]
    environment:
      MINIO_ROOT_USER: ${TRAILTEXT_S3_ACCESS_KEY:?set it in .env}
      MINIO_ROOT_PASSWORD: ${TRAILTEXT_S3_SECRET_KEY:?set it in .env}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
      GOMEMLIMIT: 96MiB
    volumes:
      - minio:/data
    healthcheck:
      <<: *health
      interval: 5s
      test: [CMD, mc, ready, local]

volumes:
  cache:
  flower:
  minio:
  redis:
