apiVersion: 1
providers:
  - name: Feedsite
    type: file
    options:
      path: /etc/grafana/dashboards
