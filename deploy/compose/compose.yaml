# A server and three workers on Postgres and Temporal. See docs/production.md.
name: synth

x-synth: &synth
  build: {context: ../.., dockerfile: deploy/compose/Dockerfile}
  env_file: [{path: .env, required: false}] # the providers' keys
  environment:
    SYNTH_STORE: postgres://synth:${POSTGRES_PASSWORD:?put it in .env}@postgres/synth
    POSTGRES_PASSWORD: "" # .env would otherwise show it to tools
    SYNTH_TEMPORAL: temporal:7233
    SYNTH_API_KEY: ${SYNTH_API_KEY:?put it in .env}
  volumes: [./agents:/agents:ro]
  init: true
  restart: unless-stopped
  stop_grace_period: 35s # longer than --drain
  depends_on:
    postgres: {condition: service_healthy}
    temporal: {condition: service_healthy}

services:
  server:
    <<: *synth
    command: [serve, /agents, --addr, ":8080", --workers, "-1", --no-bundles, --log-json]
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      test: [CMD, curl, -fs, "http://127.0.0.1:8080/healthz"]
      interval: 5s

  worker:
    <<: *synth
    command: [worker, /agents, --no-bundles, --log-json]
    deploy: {replicas: 3}

  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: synth
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes: [postgres:/var/lib/postgresql]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, synth]
      interval: 2s
      retries: 30

  # Temporal's development server. In production, point SYNTH_TEMPORAL at a cluster.
  temporal:
    image: temporalio/temporal:1.7.0
    command: [server, start-dev, --ip, 0.0.0.0, --headless, --db-filename, /home/temporal/temporal.db]
    volumes: [temporal:/home/temporal]
    restart: unless-stopped
    healthcheck:
      test: [CMD, temporal, operator, cluster, health]
      interval: 2s
      retries: 30

volumes:
  postgres:
  temporal:
