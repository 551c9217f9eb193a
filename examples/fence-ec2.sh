#!/bin/sh
# A --fence-command that stops the EC2 instance whose tags berth-cluster and berth-node name the node.
set -eu

instance=$(aws ec2 describe-instances --output text --query 'Reservations[].Instances[].InstanceId' \
  --filters "Name=tag:berth-cluster,Values=$BERTH_CLUSTER" "Name=tag:berth-node,Values=$BERTH_NODE")
case $instance in
  '' | *[[:space:]]*)
    echo "Not exactly one instance is tagged as node $BERTH_NODE: $instance" >&2
    exit 1
    ;;
esac

aws ec2 stop-instances --force --instance-ids "$instance" >/dev/null
aws ec2 wait instance-stopped --instance-ids "$instance"
