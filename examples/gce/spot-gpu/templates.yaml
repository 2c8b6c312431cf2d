# Spot GPU nodes: Spot machines with a GPU and alias ranges, in a shared VPC.
project: my-project
region: europe-west4
templates:
  - name: trainers
    machineType: n1-standard-8
    bootDiskImage: ubuntu-os-cloud/family/ubuntu-2404-lts-amd64
    bootDiskSizeGB: 200
    bootDiskType: pd-ssd
    gcpProvisioningModel: SPOT
    guestAccelerators:
      - { acceleratorType: nvidia-tesla-t4, acceleratorCount: 1 }
    network: { name: backbone, project: host-project, shared: true }
    subnet: { name: training, shared: true }
    aliasIPRanges:
      services: /28
      pods: /24
    serviceAccounts:
      - { email: trainer@my-project.iam.gserviceaccount.com, shared: true }
    scopes: [storage-rw, compute-ro]
    metadata:
      cache-dir: ${HOME}/.cache
