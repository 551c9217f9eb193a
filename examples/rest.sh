#!/bin/sh
# A volume's life in plain curl: create, attach, write, hand over, read, destroy.
#
# It needs curl, jq, and two nodes on this machine, as `berth dev` has. FROM, TO, PLUGIN and BERTH_API choose others.
# If the API wants a token, name its file in BERTH_TOKEN_FILE.
set -eu

plugin=${PLUGIN:-local} from=${FROM:-node-1} to=${TO:-node-2}
volume=${BERTH_API:-http://127.0.0.1:7070}/v1/clusters/${BERTH_CLUSTER:-default}/volumes/notes-$$
token=${BERTH_TOKEN:-}
if [ -n "${BERTH_TOKEN_FILE:-}" ]; then
  token=$(LC_ALL=C tr -cd '!-~' <"$BERTH_TOKEN_FILE") # Drops a byte order mark and line ends.
fi

# Prints the answer, and fails unless it has the expected status. The token stays off the command line, where ps is.
call() {
  expected=$1 method=$2 url=$3
  echo "$method $url ${4:-}" >&2
  for pause in 1 2 4 8 0; do
    answer=$(echo "${token:+Authorization: Bearer $token}" |
      curl --silent --show-error --header @- --header 'Content-Type: application/json' \
        --request "$method" --data "${4:-}" --write-out '\n%{http_code}' "$url")
    status=$(printf '%s\n' "$answer" | tail -n 1)
    [ "$status" = 503 ] || break # A 503 means "ask again".
    sleep $pause
  done
  [ "$status" = "$expected" ] || { printf '%s\n' "$answer" >&2 && exit 1; }
  printf '%s\n' "$answer" | sed '$d'
}

# Each change answers 200 when it is finished, or 202 if ?wait= runs out first. Any of them may be repeated.
call 200 PUT "$volume" "{\"plugin\": \"$plugin\", \"capacity\": {\"min\": \"1GiB\"}}" >/dev/null

attachment=$(call 200 PUT "$volume/attachments/writer" "{\"node\": \"$from\"}")
echo "Written on $from." >"$(printf '%s' "$attachment" | jq -r .path)/note"

# A second writer is refused, and told who holds the volume.
problem=$(call 409 PUT "$volume/attachments/next" "{\"node\": \"$to\"}")
printf '%s' "$problem" | jq -r .detail

# With "queue" it waits its turn instead.
call 202 PUT "$volume/attachments/next?wait=0s" "{\"node\": \"$to\", \"queue\": true}" >/dev/null
call 200 DELETE "$volume/attachments/writer" >/dev/null
attachment=$(call 200 PUT "$volume/attachments/next" "{\"node\": \"$to\", \"queue\": true}")
echo "Read on $to: $(cat "$(printf '%s' "$attachment" | jq -r .path)/note")"

call 200 DELETE "$volume/attachments/next" >/dev/null
call 200 DELETE "$volume?destroy=true" >/dev/null
