# PostgreSQL on a berth volume. Each host needs `berth docker-plugin`: see docs/docker.md.
#
#   POSTGRES_PASSWORD=... docker compose up --detach
#
# Run `docker compose down` on one host and `up` on another, and the database has moved.
services:
  db:
    image: postgres:17
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
      # A new file system may have a lost+found, and PostgreSQL wants an empty folder.
      PGDATA: /var/lib/postgresql/data/pgdata
    volumes:
      - data:/var/lib/postgresql/data

volumes:
  data:
    # Without a name, Compose would put its project's in front, which may differ from host to host.
    name: shop-db
    driver: berth
    driver_opts:
      plugin: local
      size: 10GiB
