# Everything on one machine: docs/deploying.md. The profiles `site` and `observe` add more.
name: grantha

x-settings: &settings
  GRANTHA_KAFKA_BOOTSTRAP: kafka:19092
  GRANTHA_DATABASE_URL: postgresql://grantha@postgres/grantha
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it to a password of your own}
  GRANTHA_PROBE_HOST: 0.0.0.0
  GRANTHA_PROBE_PORT: "9464"
  GRANTHA_GEMINI_API_KEY:
  GRANTHA_GEMINI_MODEL:
  OTEL_EXPORTER_OTLP_ENDPOINT: # http://collector:4318, with the profile

x-service: &service
  environment: *settings
  depends_on:
    migrate: { condition: service_completed_successfully }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:9464/readyz')"]
    interval: 15s
    start_period: 60s
  volumes: ["blobs:/var/lib/grantha"]
  tmpfs: ["/tmp:mode=1777"]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

services:
  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 15s
      start_period: 60s
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped

  postgres:
    image: postgres:17
    command: [postgres, -c, max_connections=200]
    environment: { POSTGRES_USER: grantha, POSTGRES_PASSWORD: *password }
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, grantha]
      interval: 5s
      start_period: 30s
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256m
    restart: unless-stopped

  migrate:
    <<: *service
    build: { context: ., args: { SERVICE: projector } }
    command: [migrate]
    depends_on:
      kafka: { condition: service_healthy }
      postgres: { condition: service_healthy }
    healthcheck: { disable: true }
    restart: "no"

  fetcher:
    <<: *service
    build: { context: ., args: { SERVICE: fetcher } }
    command: [run, fetcher]
    environment:
      <<: *settings
      GRANTHA_CONTACT:
      GRANTHA_ALLOW_HOSTS:

  extractor:
    <<: *service
    build: { context: ., args: { SERVICE: extractor } }
    command: [run, extractor]

  resolver:
    <<: *service
    build: { context: ., args: { SERVICE: resolver } }
    command: [run, resolver]

  voter:
    <<: *service
    build: { context: ., args: { SERVICE: voter } }
    command: [run, voter]

  enricher:
    <<: *service
    build: { context: ., args: { SERVICE: enricher } }
    command: [run, enricher]

  curator:
    <<: *service
    build: { context: ., args: { SERVICE: curator } }
    command: [run, curator]
    environment:
      <<: *settings
      GRANTHA_TOKENS: ${GRANTHA_TOKENS:?set it to name:admin:token, with a token from openssl rand -hex 24}
      GRANTHA_HTTP_HOST: 0.0.0.0
      GRANTHA_HTTP_PORT: "8080"
    ports: ["127.0.0.1:8080:8080"]

  projector:
    <<: *service
    build: { context: ., args: { SERVICE: projector } }
    command: [run, projector]

  site-role:
    profiles: [site]
    image: postgres:17
    environment: { PGHOST: postgres, PGUSER: grantha, PGPASSWORD: *password, SITE_PASSWORD: "${SITE_PASSWORD:-}" }
    command:
      - sh
      - -c
      - psql -v ON_ERROR_STOP=1 -v role=reader -v password="$${SITE_PASSWORD:?set it to another password}" -f /site-role.sql
    depends_on:
      migrate: { condition: service_completed_successfully }
    volumes: ["./deploy/site-role.sql:/site-role.sql:ro"]

  site:
    <<: *service
    profiles: [site]
    build: { context: ., args: { SERVICE: site } }
    command: [site]
    environment:
      GRANTHA_DATABASE_URL: postgresql://reader@postgres/grantha
      PGPASSWORD: ${SITE_PASSWORD:-}
      GRANTHA_HTTP_HOST: 0.0.0.0
      GRANTHA_HTTP_PORT: "8081"
      GRANTHA_SITE_URL:
    depends_on:
      site-role: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8081/readyz')"]
      interval: 15s
      start_period: 30s
    ports: ["127.0.0.1:8081:8081"]
    volumes: []

  collector:
    profiles: [observe]
    image: otel/opentelemetry-collector:0.135.0
    volumes: ["./deploy/observe/collector.yaml:/etc/otelcol/config.yaml:ro"]

  jaeger:
    profiles: [observe]
    image: jaegertracing/jaeger:2.10.0
    ports: ["127.0.0.1:16686:16686"]

  prometheus:
    profiles: [observe]
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/observe/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/observe/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  grafana:
    profiles: [observe]
    image: grafana/grafana:12.1.1
    environment: # anyone on this machine may look, and there is no account to break into
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/grantha.json
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["./deploy/observe/grafana:/etc/grafana/provisioning:ro"]

volumes: { blobs: {}, kafka: {}, postgres: {}, prometheus: {} }
