description: Amazon EBS volumes
source: kubernetes-sigs/aws-ebs-csi-driver v1.63.1
evidence: read
image: public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.63.1
node:
  args: [node, "--endpoint={endpoint}", --metadata-sources=imds]
controller:
  args: [controller, "--endpoint={endpoint}", --metadata-sources=imds]
class:
  parameters: {type: gp3, encrypted: "true"}
  fsType: ext4
  capacity: {min: 1GiB}
notes:
  - Create each volume with --node. Without it, the driver picks a zone that may have none of your hosts.
  - The controller uses the instance's role, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY from --env-file.
