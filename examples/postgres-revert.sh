#!/bin/sh
# Drops a PostgreSQL table, and gets it back by reverting to a scheduled snapshot.
#
# It needs what postgres-move.sh needs, and starts its server through that script. FROM and PLUGIN choose the node and plugin.
set -eu

berth=${BERTH:-berth} plugin=${PLUGIN:-local} node=${FROM:-node-1}
for folder in /usr/lib/postgresql/*/bin; do PATH=$PATH:$folder; done
export PGPORT=5432
volume=pg-$$ sockets=$(mktemp -d) server=''

start() {
  "$berth" run --volume "$volume" --node "$node" -- "$(dirname "$0")/postgres-move.sh" serve "$sockets" "BERTH_VOLUME_PG_$$" &
  server=$!
  until pg_isready --quiet --host "$sockets" --username demo --dbname postgres; do
    kill -0 "$server"
    sleep 0.2
  done
}

# `berth run` ends once the server has stopped and the volume is detached.
stop() {
  [ -z "$server" ] || { kill "$server" && wait "$server"; }
  server=''
}

sql() {
  psql --no-psqlrc --quiet --no-align --tuples-only --host "$sockets" --command "$1" postgres demo
}

clean_up() {
  stop || true
  "$berth" schedule delete "$volume"
  for snapshot in $("$berth" snapshot list --quiet --schedule "$volume"); do "$berth" snapshot delete "$snapshot"; done
  for each in $("$berth" volume list --quiet | grep -E "^$volume(-before-|$)"); do "$berth" volume delete "$each" --destroy; done
  rm -r "$sockets"
}

"$berth" volume create "$volume" --plugin "$plugin" --size 1GiB --label "example=$volume"
trap clean_up EXIT
trap 'exit 1' INT TERM

start
sql "CREATE TABLE ships AS SELECT n, md5(n::text) AS name FROM generate_series(1, 1000) n"
summary="SELECT count(*) || ' rows, checksum ' || md5(string_agg(name, '' ORDER BY n)) FROM ships"
before=$(sql "$summary")
echo "Before: $before"

# The local driver copies files one by one, so nothing may be left to write. Real storage cuts a snapshot at one instant.
sql CHECKPOINT
"$berth" schedule create "$volume" --label "example=$volume" --every 5s --keep 24
snapshot=''
until [ -n "$snapshot" ]; do
  sleep 1
  snapshot=$("$berth" snapshot list --schedule "$volume" 2>/dev/null | awk '$4 == "ready" { print $1; exit }')
done
"$berth" schedule delete "$volume"

sql "DROP TABLE ships"
echo "Tables left: $(sql "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")"

stop
"$berth" volume revert "$volume" --snapshot "$snapshot" --wait 5m
start
after=$(sql "$summary")
echo "After: $after"
[ "$after" = "$before" ]
