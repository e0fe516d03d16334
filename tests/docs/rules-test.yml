# SPDX-License-Identifier: GPL-2.0
# Both channels move 1024 bytes a second; channel 1 is counted half the time.
rule_files:
  - ../../Documentation/pmubox-rules.yml
tests:
  - interval: 1m
    input_series:
      - series: pmubox_memory_bytes_total{instance="a",socket="0",node="0",channel="0",direction="read"}
        values: 0+61440x20
      - series: pmubox_memory_running_seconds_total{instance="a",socket="0",node="0",channel="0",direction="read"}
        values: 0+60x20
      - series: pmubox_memory_bytes_total{instance="a",socket="0",node="1",channel="1",direction="read"}
        values: 0+30720x20
      - series: pmubox_memory_running_seconds_total{instance="a",socket="0",node="1",channel="1",direction="read"}
        values: 0+30x20
    promql_expr_test:
      - expr: round(socket:pmubox_memory_bytes:rate5m)
        eval_time: 15m
        exp_samples:
          - labels: '{instance="a",socket="0",direction="read"}'
            value: 2048
      - expr: round(node:pmubox_memory_bytes:rate5m{node="1"})
        eval_time: 15m
        exp_samples:
          - labels: '{instance="a",node="1"}'
            value: 1024
    alert_rule_test:
      - alertname: PmuboxNotCounting
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: a, socket: "0"}
            exp_annotations:
              summary: A memory channel was counted for less than 90% of the time.
  # Socket 0 has a channel that is never counted, and socket 1 lacks one.
  - interval: 1m
    input_series:
      - series: pmubox_memory_bytes_total{instance="a",socket="0",node="0",channel="0",direction="read"}
        values: 0+61440x20
      - series: pmubox_memory_running_seconds_total{instance="a",socket="0",node="0",channel="0",direction="read"}
        values: 0+60x20
      - series: pmubox_memory_running_seconds_total{instance="a",socket="0",node="0",channel="1",direction="read"}
        values: 0+0x20
      - series: pmubox_memory_bytes_total{instance="a",socket="1",node="1",channel="0",direction="read"}
        values: 0+61440x20
      - series: pmubox_memory_running_seconds_total{instance="a",socket="1",node="1",channel="0",direction="read"}
        values: 0+60x20
      - series: pmubox_socket_incomplete{instance="a",socket="1",kind="memory"}
        values: 1+0x20
    promql_expr_test:
      - expr: socket:pmubox_memory_bytes:rate5m or node:pmubox_memory_bytes:rate5m
        eval_time: 15m
        exp_samples: []
