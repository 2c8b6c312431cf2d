# Web servers: Small machines with an external IP and a start-up script.
project: my-project
region: europe-west1
templates:
  - name: web
    machineType: e2-medium
    bootDiskImage: debian-cloud/family/debian-12
    bootDiskSizeGB: 32
    bootDiskType: pd-balanced
    network: { name: default, shared: true }
    hasExternalIP: true
    serviceAccounts:
      - { email: default, shared: true }
    scopes: [logging-write, monitoring-write]
    tags: [http-server]
    labels:
      team: web
    metadata:
      startup-script: |
        #!/bin/bash
        apt-get install -y nginx
        echo "Served by ${HOSTNAME}" > /var/www/html/index.html
