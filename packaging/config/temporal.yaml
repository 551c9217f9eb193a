# For "berth temporal". Each key is one of its flags. Its address is in berth-temporal.socket.
data-dir: /var/lib/berth-temporal
namespace: berth
tls-cert: /etc/berth/temporal.crt
tls-key: /etc/berth/temporal.key
tls-client-ca: /etc/berth/ca.crt
ui-socket: /run/berth-temporal/ui.sock
log-format: json
