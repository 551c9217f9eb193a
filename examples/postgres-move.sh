#!/bin/sh
# Moves a PostgreSQL database from one node to another, with its rows.
#
# It needs PostgreSQL's programs, berth on PATH (or in $BERTH), and two nodes on this machine, as `berth dev` has.
# On a real cluster, run each `berth run` line on its own host. FROM, TO, PLUGIN and BERTH_API choose others.
# As root it runs the server as the user postgres, who must be able to enter the nodes' --data-dir.
set -eu

berth=${BERTH:-berth} plugin=${PLUGIN:-local} from=${FROM:-node-1} to=${TO:-node-2}

# Debian keeps the server's programs off PATH.
for folder in /usr/lib/postgresql/*/bin; do PATH=$PATH:$folder; done
command -v initdb >/dev/null || { echo "Install PostgreSQL first: initdb was not found." >&2 && exit 1; }

# What `berth run` runs on each node: this script again, with the volume's path in the environment.
if [ "${1:-}" = serve ]; then
  sockets=$2
  data=$(printenv "$3")/data
  [ -d "$data" ] || mkdir -m 700 "$data"
  set --
  if [ "$(id -u)" = 0 ]; then # PostgreSQL refuses to run as root.
    chown postgres "$data" "$sockets"
    set -- setpriv --reuid postgres --regid postgres --clear-groups
  fi
  cd /
  [ -f "$data/PG_VERSION" ] || "$@" initdb --pgdata "$data" --username demo --auth trust --no-locale >/dev/null
  exec "$@" postgres -D "$data" -k "$sockets" -c listen_addresses= -c log_min_messages=fatal
fi

volume=pg-$$ variable=BERTH_VOLUME_PG_$$
first=$(mktemp -d) second=$(mktemp -d) primary='' standby=''

clean_up() {
  for run in $primary $standby; do kill "$run" 2>/dev/null || true; done
  wait
  "$berth" volume delete "$volume" --destroy
  rm -r "$first" "$second"
}

# Waits for the server of one `berth run`, then runs a statement on it.
sql() {
  until pg_isready --quiet --host "$2" --username demo --dbname postgres; do
    kill -0 "$1"
    sleep 0.2
  done
  psql --no-psqlrc --quiet --no-align --tuples-only --host "$2" --command "$3" postgres demo
}

export PGPORT=5432
"$berth" volume create "$volume" --plugin "$plugin" --size 1GiB
trap clean_up EXIT
trap 'exit 1' INT TERM

echo "Starting PostgreSQL on $from."
"$berth" run --volume "$volume" --node "$from" -- "$0" serve "$first" "$variable" &
primary=$!
sql $primary "$first" "CREATE TABLE ships AS SELECT n, md5(n::text) AS name FROM generate_series(1, 1000) n"
summary="SELECT count(*) || ' rows, checksum ' || md5(string_agg(name, '' ORDER BY n)) FROM ships"
before=$(sql $primary "$first" "$summary")
echo "$from has $before"

echo "Starting a standby on $to, and stopping the server on $from."
"$berth" run --volume "$volume" --node "$to" --queue -- "$0" serve "$second" "$variable" &
standby=$!
kill $primary
wait $primary
primary=''

after=$(sql $standby "$second" "$summary")
echo "$to has $after"
[ "$after" = "$before" ]
