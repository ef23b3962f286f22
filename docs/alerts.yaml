# Prometheus alert rules for Slipway; see monitoring.md. They take the job to be named slipway.
# Every replica reports the whole portal's gauges, hence max; each counts its own work, hence sum.
groups:
  - name: slipway
    rules:
      - alert: SlipwayDown
        expr: absent(up{job="slipway"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of Slipway answers.

      - alert: SlipwayDatabaseDown
        expr: slipway_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot use its database. Its /readyz and its log say why."

      - alert: SlipwayRequestsNotStarted
        expr: max by (job) (slipway_oldest_request_age_seconds{state="queued", reason="none"}) > 120
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Accepted requests are not being started. See /admin/health.

      - alert: SlipwayCannotSignIn
        expr: min by (job, cloud) (slipway_cloud_signed_in) == 0 unless max by (job, cloud) (slipway_cloud_paused) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Slipway cannot sign in to the cloud {{ $labels.cloud }}. Run `slipway check`.

      # A failing service is called seldom, as each object backs off: hence a share, and a long window.
      - alert: SlipwayCloudFailing
        expr: |
          sum by (job, cloud, service) (rate(slipway_cloud_calls_total{outcome=~"unknown|unavailable"}[10m]))
            / sum by (job, cloud, service) (rate(slipway_cloud_calls_total[10m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls to {{ $labels.service }} on {{ $labels.cloud }} fail."

      - alert: SlipwayRequestsStuck
        expr: max by (job) (slipway_stuck_requests) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Stuck requests: {{ $value }}. /admin/stuck groups them by cause."

      - alert: SlipwayRequestsFailing
        expr: |
          sum by (job) (increase(slipway_requests_ended_total{state="failed"}[30m])) >= 5
            and sum by (job) (rate(slipway_requests_ended_total{state="failed"}[30m]))
              / sum by (job) (rate(slipway_requests_ended_total[30m])) > 0.25
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over a quarter of the requests of the last half hour have failed.

      - alert: SlipwayCloudLeftPaused
        expr: max by (job, cloud) (slipway_cloud_paused) == 1
        for: 4h
        labels: {severity: warning}
        annotations:
          summary: The cloud {{ $labels.cloud }} has been paused for four hours.
