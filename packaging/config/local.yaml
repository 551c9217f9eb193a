# For "berth plugin local". Each key is one of its flags.
endpoint: unix:///run/berth/plugins/local/csi.sock
root: /var/lib/berth-local
node-id: host-1 # Different on each host, and never changed.
log-format: json
