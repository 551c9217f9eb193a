#!/bin/sh
# Temporal opens its port some seconds before it serves, hence the retries.
set -eu
for _ in $(seq 60); do
  if temporal operator namespace describe --namespace default >/dev/null 2>&1 ||
    temporal operator namespace create --namespace default --retention 720h; then
    exit 0
  fi
  sleep 2
done
exit 1
