# For `promtool test rules`. Each alert is quiet before its time, and then fires once for two replicas.
rule_files: [../../docs/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: one replica goes, and then the other
    interval: 1m
    input_series:
      - {series: 'up{job="slipway", instance="a"}', values: 0+0x20}
      - {series: 'up{job="slipway", instance="b"}', values: 1+0x9 0+0x10}
      - {series: 'slipway_database_up{job="slipway", instance="b"}', values: 1 0 1 0+0x5}
    alert_rule_test:
      - {eval_time: 11m, alertname: SlipwayDown}
      - eval_time: 12m
        alertname: SlipwayDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No replica of Slipway answers.}
      - {eval_time: 4m, alertname: SlipwayDatabaseDown}
      - eval_time: 5m
        alertname: SlipwayDatabaseDown
        exp_alerts:
          - exp_labels: {severity: critical, job: slipway, instance: b}
            exp_annotations: {summary: b cannot use its database. Its /readyz and its log say why.}

  - name: requests wait
    interval: 1m
    input_series:
      - {series: 'slipway_stuck_requests{job="slipway", instance="a"}', values: 0 3+0x20}
      - {series: 'slipway_stuck_requests{job="slipway", instance="b"}', values: 0 3+0x20}
      - {series: 'slipway_oldest_request_age_seconds{job="slipway", instance="a", state="running", reason="cloud"}', values: 900+60x20}
      - {series: 'slipway_oldest_request_age_seconds{job="slipway", instance="a", state="queued", reason="none"}', values: 0+60x20}
      - {series: 'slipway_oldest_request_age_seconds{job="slipway", instance="b", state="queued", reason="none"}', values: 0+60x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: SlipwayRequestsStuck}
      - eval_time: 11m
        alertname: SlipwayRequestsStuck
        exp_alerts:
          - exp_labels: {severity: warning, job: slipway}
            exp_annotations: {summary: "Stuck requests: 3. /admin/stuck groups them by cause."}
      - {eval_time: 5m, alertname: SlipwayRequestsNotStarted}
      - eval_time: 6m
        alertname: SlipwayRequestsNotStarted
        exp_alerts:
          - exp_labels: {severity: critical, job: slipway}
            exp_annotations: {summary: Accepted requests are not being started. See /admin/health.}

  - name: a paused cloud is not expected to sign in
    interval: 1m
    input_series:
      - {series: 'slipway_cloud_signed_in{job="slipway", instance="a", cloud="east"}', values: 0+0x240}
      - {series: 'slipway_cloud_signed_in{job="slipway", instance="b", cloud="east"}', values: 0+0x240}
      - {series: 'slipway_cloud_signed_in{job="slipway", instance="a", cloud="west"}', values: 0+0x240}
      - {series: 'slipway_cloud_paused{job="slipway", instance="a", cloud="east"}', values: 0+0x240}
      - {series: 'slipway_cloud_paused{job="slipway", instance="a", cloud="west"}', values: 1+0x240}
    alert_rule_test:
      - {eval_time: 4m, alertname: SlipwayCannotSignIn}
      - eval_time: 5m
        alertname: SlipwayCannotSignIn
        exp_alerts:
          - exp_labels: {severity: critical, job: slipway, cloud: east}
            exp_annotations: {summary: Slipway cannot sign in to the cloud east. Run `slipway check`.}
      - {eval_time: 239m, alertname: SlipwayCloudLeftPaused}
      - eval_time: 4h
        alertname: SlipwayCloudLeftPaused
        exp_alerts:
          - exp_labels: {severity: warning, job: slipway, cloud: west}
            exp_annotations: {summary: The cloud west has been paused for four hours.}

  - name: a service that refuses is working
    interval: 1m
    input_series:
      - {series: 'slipway_cloud_calls_total{job="slipway", instance="a", cloud="east", service="compute", outcome="ok"}', values: 0+10x20}
      - {series: 'slipway_cloud_calls_total{job="slipway", instance="b", cloud="east", service="compute", outcome="unknown"}', values: 0+10x20}
      - {series: 'slipway_cloud_calls_total{job="slipway", instance="a", cloud="east", service="volume", outcome="quota"}', values: 0+10x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: SlipwayCloudFailing}
      - eval_time: 15m
        alertname: SlipwayCloudFailing
        exp_alerts:
          - exp_labels: {severity: warning, job: slipway, cloud: east, service: compute}
            exp_annotations: {summary: 50% of the calls to compute on east fail.}

  - name: one failure is no alarm, nor are a few among many
    interval: 1m
    input_series:
      - {series: 'slipway_requests_ended_total{job="slipway", instance="a", state="failed"}', values: 0 1+0x30 1+1x60}
      - {series: 'slipway_requests_ended_total{job="slipway", instance="b", state="succeeded"}', values: 0+0x30 0+10x20 200+0x40}
    alert_rule_test:
      - {eval_time: 20m, alertname: SlipwayRequestsFailing}
      - {eval_time: 55m, alertname: SlipwayRequestsFailing}
      - eval_time: 90m
        alertname: SlipwayRequestsFailing
        exp_alerts:
          - exp_labels: {severity: warning, job: slipway}
            exp_annotations: {summary: Over a quarter of the requests of the last half hour have failed.}
