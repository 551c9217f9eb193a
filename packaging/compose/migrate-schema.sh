#!/bin/sh
# Brings Temporal's two databases to the schema of this image. Each step does nothing the second time.
set -eu
SQL_PASSWORD=$(cat /secrets/database/password)
export SQL_PASSWORD

migrate() {
  tool="temporal-sql-tool --plugin postgres12 --endpoint postgres --port 5432 --user temporal --database $1"
  $tool create-database
  $tool setup-schema --version 0.0
  $tool update-schema --schema-dir "/etc/temporal/schema/postgresql/v12/$2/versioned"
}

migrate temporal temporal
migrate temporal_visibility visibility
