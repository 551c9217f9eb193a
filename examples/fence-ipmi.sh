#!/bin/sh
# A --fence-command that turns a host off through its BMC, which it expects at NODE.bmc.example.com.
set -eu

power() {
  ipmitool -I lanplus -H "$BERTH_NODE.bmc.example.com" -U fence -f /etc/berth/ipmi-password chassis power "$1"
}

# A BMC accepts the order before the host is off, and some refuse it once it is.
power off || true
until power status | grep -q 'is off$'; do
  sleep 1
done
