# One host: see docs/deploy.md. The settings come from .env, of which env.example is the pattern.
name: avinas

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-avinas: &avinas
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # The secret key and the backups.
  volumes: ["data:/data"]
  environment:
    DATABASE_URL: postgres://avinas@postgres:5432/avinas
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    REDIS_URL: redis://redis:6379/0
    AVINAS_PUBLIC_URL: https://${AVINAS_DOMAIN:?set it in .env}
    # Docker picks the network. The web port is not published, so only these containers can reach it.
    AVINAS_TRUSTED_PROXIES: 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16
    AVINAS_WEBHOOKS_PRIVATE: ${AVINAS_WEBHOOKS_PRIVATE:-off}
    AVINAS_LOG_LEVEL: ${AVINAS_LOG_LEVEL:-warning}

x-checks: &checks
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 5m

services:
  web:
    <<: *avinas
    command: [avinas, serve, --host, 0.0.0.0, --port, "8000", --workers, "${AVINAS_WEB_PROCESSES:-2}"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz')"]

  worker:
    <<: *avinas
    command: [avinas, worker, --heartbeat, /tmp/heartbeat]
    # When the cores are full, a hand goes before any table.
    cpu_shares: 256
    depends_on:
      # The server migrates.
      web: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, "find /tmp/heartbeat -mmin -1 | grep -q ."]

  backup:
    <<: *avinas
    command: [sh, -c, "while :; do avinas backup --keep 30 && sleep 86400 || sleep 600; done"]
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, "find /data/backups -name 'avinas-*.zip' -mmin -1560 | grep -q ."]

  postgres:
    <<: *service
    image: postgres:17
    # By default it logs a failed statement with its values. A web process may take 13 connections.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse, -c, max_connections=300]
    shm_size: 256mb
    environment:
      POSTGRES_USER: avinas
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checks
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, avinas]

  redis:
    <<: *service
    image: redis:7
    # It holds nothing that the database does not.
    command: [redis-server, --save, "", --maxmemory, 64mb, --maxmemory-policy, allkeys-lru]
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, -p, "6379", ping]

  caddy:
    <<: *service
    image: caddy:2
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      AVINAS_DOMAIN: ${AVINAS_DOMAIN:?set it in .env}
      AVINAS_UPSTREAM: web:8000
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    healthcheck:
      <<: *checks
      test: [CMD, nc, -z, 127.0.0.1, "443"]

volumes:
  data:
  postgres:
  certificates:
