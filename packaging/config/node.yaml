# For "berth worker node". Each key is one of its flags.
# "berth setup" sets the names and the way to Temporal, and keeps all other keys.
cluster: prod
node: n1 # Different on each host, and never changed.
data-dir: /var/lib/berth
plugins-dir: /run/berth/plugins
secrets-dir: /etc/berth/secrets
metrics-listen: 127.0.0.1:7072
secret-key-file: /etc/berth/secret.key
log-format: json

temporal: temporal.example.com:7233
namespace: berth
temporal-tls-ca: /etc/berth/ca.crt
temporal-tls-cert: /etc/berth/temporal-client.crt
temporal-tls-key: /etc/berth/temporal-client.key
