#!/bin/sh
# Makes each secret that is missing. Each lies in a volume that only the services which need it mount.
set -eu
umask 077

# Runs a command and keeps its output, whole or not at all.
keep() {
  file=$1
  shift
  if [ ! -s "$file" ]; then
    "$@" >"$file.new"
    mv "$file.new" "$file"
  fi
}

password() {
  od -An -N24 -tx1 /dev/urandom | tr -d ' \n'
}

cd "${1:-/secrets}"
keep database/password password
[ -e key/secret.key ] || berth secrets keygen key/secret.key
keep admin/token berth token create --tokens-file tokens/tokens --role admin --name compose

# PostgreSQL and Temporal run as two users that share no group. The API runs in group berth.
chmod 644 database/password
chgrp "${2:-berth}" key/secret.key tokens/tokens
chmod 640 key/secret.key tokens/tokens
