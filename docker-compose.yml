# berth on one Linux host, with Temporal on PostgreSQL. See docs/install.md.
#   docker compose up --build --detach
#   export BERTH_TOKEN=$(docker compose run --rm --no-deps -T --entrypoint cat secrets /secrets/admin/token)
name: berth

x-berth: &berth
  build: .
  restart: unless-stopped
  stop_grace_period: 150s # Longer than --rpc-timeout, so that calls in flight finish.
  environment:
    BERTH_TEMPORAL: temporal:7233
    BERTH_SECRET_KEY_FILE: /secrets/key/secret.key
    BERTH_LOG_FORMAT: json

x-check: &check
  interval: 5s
  timeout: 5s
  retries: 24

x-worker-check: &worker-check
  <<: *check
  test: [CMD, curl, --fail, --silent, --output, /dev/null, "http://127.0.0.1:7071/metrics"]

services:
  # Makes the database password, the secret key and an admin token at the first start.
  secrets:
    build: .
    user: root
    network_mode: none
    entrypoint: [sh, /compose/make-secrets.sh]
    volumes:
      - ./packaging/compose:/compose:ro
      - database-secret:/secrets/database
      - secret-key:/secrets/key
      - tokens:/secrets/tokens
      - admin-token:/secrets/admin

  postgres:
    image: postgres:16.15-bookworm
    restart: unless-stopped
    depends_on:
      secrets: {condition: service_completed_successfully}
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD_FILE: /secrets/database/password
    volumes:
      - database:/var/lib/postgresql/data
      - database-secret:/secrets/database:ro
    healthcheck:
      <<: *check
      # Over TCP, which the temporary server of the first start does not open.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]

  temporal-schema:
    image: temporalio/admin-tools:1.31.2
    depends_on:
      postgres: {condition: service_healthy}
    entrypoint: [sh, /compose/migrate-schema.sh]
    volumes:
      - ./packaging/compose:/compose:ro
      - database-secret:/secrets/database:ro

  temporal:
    image: temporalio/server:1.31.2
    restart: unless-stopped
    depends_on:
      temporal-schema: {condition: service_completed_successfully}
    # The image takes the password from a variable only.
    command: [sh, -c, "POSTGRES_PWD=$$(cat /secrets/database/password) exec /etc/temporal/entrypoint.sh"]
    environment:
      DB: postgres12
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /compose/temporal.yaml
      TEMPORAL_VERSION_CHECK_DISABLED: "1"
    volumes:
      - ./packaging/compose:/compose:ro
      - database-secret:/secrets/database:ro
    ports: ["127.0.0.1:7233:7233"]
    healthcheck:
      <<: *check
      test: [CMD, nc, -z, 127.0.0.1, "7233"]

  temporal-namespace:
    image: temporalio/admin-tools:1.31.2
    depends_on:
      temporal: {condition: service_healthy}
    entrypoint: [sh, /compose/create-namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    volumes:
      - ./packaging/compose:/compose:ro

  temporal-ui:
    image: temporalio/ui:2.52.0
    restart: unless-stopped
    depends_on:
      temporal: {condition: service_healthy}
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DISABLE_WRITE_ACTIONS: "true"
      TEMPORAL_DISABLE_NEWS_FETCH: "true"
    ports: ["127.0.0.1:8233:8080"]
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]

  api:
    <<: *berth
    command: [api, --listen, "0.0.0.0:7070", --tokens-file, /secrets/tokens/tokens]
    cap_drop: [ALL]
    depends_on:
      temporal-namespace: {condition: service_completed_successfully}
    volumes:
      - secret-key:/secrets/key:ro
      - tokens:/secrets/tokens:ro
    ports: ["127.0.0.1:7070:7070"]
    healthcheck:
      <<: *check
      test: [CMD, curl, --fail, --silent, --output, /dev/null, "http://127.0.0.1:7070/healthz"]

  local-driver:
    <<: *berth
    command: [plugin, local, --endpoint, /run/berth/local.sock, --root, /var/lib/berth-local, --node-id, host-1]
    user: root
    privileged: true
    network_mode: none
    volumes:
      - sockets:/run/berth
      - /var/lib/berth-local:/var/lib/berth-local
      - /dev:/dev # Loop devices appear after the container has started.
      # Shared: the driver's mounts must reach the host, and through it the node worker and the workloads.
      - /var/lib/berth:/var/lib/berth:rshared
    healthcheck:
      <<: *check
      test: [CMD, test, -S, /run/berth/local.sock]

  cluster-worker:
    <<: *berth
    command: [worker, cluster, --controller, local=/run/berth/local.sock, --metrics-listen, "0.0.0.0:7071"]
    user: root # The driver's socket is root's.
    cap_drop: [ALL]
    depends_on:
      temporal-namespace: {condition: service_completed_successfully}
    volumes:
      - secret-key:/secrets/key:ro
      - sockets:/run/berth
    healthcheck: *worker-check

  node-worker:
    <<: *berth
    command: [worker, node, --node, node-1, --plugin, local=/run/berth/local.sock, --metrics-listen, "0.0.0.0:7071"]
    user: root
    # It looks among the host's processes for those that use a volume, and makes a read-only mount so on the host.
    pid: host
    cap_add: [SYS_PTRACE, SYS_ADMIN]
    security_opt: ["apparmor=unconfined"]
    depends_on:
      temporal-namespace: {condition: service_completed_successfully}
    volumes:
      - secret-key:/secrets/key:ro
      - sockets:/run/berth
      # Slave: the worker mounts nothing itself, but checks each of the driver's answers against the mount table.
      - /var/lib/berth:/var/lib/berth:rslave
    healthcheck: *worker-check

volumes:
  admin-token:
  database:
  database-secret:
  secret-key:
  sockets:
  tokens:
