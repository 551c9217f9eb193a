# For "berth api". Each key is one of its flags.
# "berth setup" sets the way to Temporal, and keeps all other keys.
listen: 0.0.0.0:7070
tokens-file: /etc/berth/tokens
tls-cert: /etc/berth/api.crt
tls-key: /etc/berth/api.key
secret-key-file: /etc/berth/secret.key
log-format: json

temporal: temporal.example.com:7233
namespace: berth
temporal-tls-ca: /etc/berth/ca.crt
temporal-tls-cert: /etc/berth/temporal-client.crt
temporal-tls-key: /etc/berth/temporal-client.key
