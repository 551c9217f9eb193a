# For "berth worker cluster". Each key is one of its flags.
cluster: prod
controller:
  local: unix:///run/berth/local.sock
secrets-dir: /etc/berth/secrets
metrics-listen: 127.0.0.1:7071

temporal: temporal.example.com:7233
namespace: berth
temporal-tls-ca: /etc/berth/ca.crt
temporal-tls-cert: /etc/berth/temporal-client.crt
temporal-tls-key: /etc/berth/temporal-client.key
temporal-api-key-file: /etc/berth/temporal.api-key
secret-key-file: /etc/berth/secret.key
log-format: json
