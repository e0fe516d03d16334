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
              summary: A memory channel was counted for less than 90% of the expected time.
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
  # The socket is awake half of the time, and the cache's events take turns.
  - interval: 1m
    input_series:
      - series: pmubox_events_total{socket="0",event="memory_read_bytes"}
        values: 0+3600x20
      - series: pmubox_events_running_seconds_total{socket="0",event="memory_read_bytes"}
        values: 0+60x20
      - series: pmubox_events_total{socket="0",event="memory_write_bytes"}
        values: 0+1200x20
      - series: pmubox_events_running_seconds_total{socket="0",event="memory_write_bytes"}
        values: 0+60x20
      - series: pmubox_events_total{socket="0",event="upi_receive_busy"}
        values: 0+1800x20
      - series: pmubox_events_running_seconds_total{socket="0",event="upi_receive_busy"}
        values: 0+60x20
      - series: pmubox_events_total{socket="0",event="llc_clock"}
        values: 0+30000000000x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_clock"}
        values: 0+30x20
      - series: pmubox_events_total{socket="0",event="memory_clockticks"}
        values: 0+24000000000x20
      - series: pmubox_events_running_seconds_total{socket="0",event="memory_clockticks"}
        values: 0+60x20
      - series: pmubox_events_total{socket="0",event="llc_miss_local_read_cycles"}
        values: 0+60000x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_miss_local_read_cycles"}
        values: 0+15x20
      - series: pmubox_events_total{socket="0",event="llc_miss_local_reads"}
        values: 0+300x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_miss_local_reads"}
        values: 0+15x20
      - series: pmubox_events_total{socket="0",event="llc_miss_local_prefetches"}
        values: 0+150x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_miss_local_prefetches"}
        values: 0+15x20
      - series: pmubox_events_total{socket="0",event="llc_miss_remote_reads"}
        values: 0+150x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_miss_remote_reads"}
        values: 0+15x20
      - series: pmubox_events_total{socket="0",event="llc_lookups"}
        values: 0+1500x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_lookups"}
        values: 0+15x20
      - series: pmubox_events_total{socket="0",event="llc_misses"}
        values: 0+600x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_misses"}
        values: 0+15x20
      - series: pmubox_awake_rate{socket="0",event="memory_peak"}
        values: 200+0x20
      - series: pmubox_awake_rate{socket="0",event="upi_peak"}
        values: 100+0x20
      - series: pmubox_awake_rate{socket="0",event="awake_memory_clock"}
        values: 800000000+0x20
    promql_expr_test:
      - expr: round(100 * socket:pmubox_memory_utilisation:ratio)
        eval_time: 15m
        exp_samples:
          - labels: '{socket="0"}'
            value: 40
      - expr: round(100 * socket:pmubox_upi_utilisation:ratio)
        eval_time: 15m
        exp_samples:
          - labels: '{socket="0",event="upi_receive_busy"}'
            value: 30
      - expr: round(socket:pmubox_uncore_frequency:hertz / 1e6)
        eval_time: 15m
        exp_samples:
          - labels: '{socket="0"}'
            value: 2000
      - expr: round(1e9 * socket:pmubox_read_latency:seconds)
        eval_time: 15m
        exp_samples:
          - labels: '{socket="0",event="llc_miss_local_reads"}'
            value: 100
      - expr: round(100 * socket:pmubox_remote_reads:ratio)
        eval_time: 15m
        exp_samples:
          - labels: '{socket="0"}'
            value: 25
      - expr: round(100 * socket:pmubox_llc_misses:ratio)
        eval_time: 15m
        exp_samples:
          - labels: '{socket="0"}'
            value: 40
  # One part of each sum had no counter.
  - interval: 1m
    input_series:
      - series: pmubox_events_total{socket="0",event="memory_read_bytes"}
        values: 0+0x20
      - series: pmubox_events_running_seconds_total{socket="0",event="memory_read_bytes"}
        values: 0+0x20
      - series: pmubox_events_total{socket="0",event="memory_write_bytes"}
        values: 0+1200x20
      - series: pmubox_events_running_seconds_total{socket="0",event="memory_write_bytes"}
        values: 0+60x20
      - series: pmubox_events_total{socket="0",event="llc_miss_local_reads"}
        values: 0+0x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_miss_local_reads"}
        values: 0+0x20
      - series: pmubox_events_total{socket="0",event="llc_miss_remote_reads"}
        values: 0+150x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_miss_remote_reads"}
        values: 0+15x20
      - series: pmubox_awake_rate{socket="0",event="memory_peak"}
        values: 200+0x20
    promql_expr_test:
      - expr: socket:pmubox_memory_utilisation:ratio or socket:pmubox_remote_reads:ratio
        eval_time: 15m
        exp_samples: []
  # On AMD, socket 0's channels take turns as usual, and socket 1's have too few.
  # Instance b is a Bergamo. The export of c has stopped, and so has d's, of an older release.
  - interval: 1m
    input_series:
      - series: pmubox_memory_running_seconds_total{instance="a",socket="0",channel="0",direction="both"}
        values: 0+30x20
      - series: pmubox_memory_running_seconds_total{instance="a",socket="1",channel="0",direction="both"}
        values: 0+15x20
      - series: pmubox_socket_expected_ratio{instance="a",socket="0",kind="memory"}
        values: 0.5+0x20
      - series: pmubox_socket_expected_ratio{instance="a",socket="1",kind="memory"}
        values: 0.5+0x20
      - series: pmubox_socket_expected_ratio{instance="a",socket="1",kind="upi"}
        values: 0.1+0x20
      - series: pmubox_memory_running_seconds_total{instance="b",socket="0",channel="0",direction="read"}
        values: 0+12x20
      - series: pmubox_socket_expected_ratio{instance="b",socket="0",kind="memory"}
        values: 0.2+0x20
      - series: pmubox_memory_running_seconds_total{instance="c",socket="0",channel="0",direction="read"}
        values: 12+0x20
      - series: pmubox_socket_expected_ratio{instance="c",socket="0",kind="memory"}
        values: 0.2+0x20
      - series: pmubox_memory_running_seconds_total{instance="d",socket="0",channel="0",direction="read"}
        values: 12+0x20
      - series: pmubox_memory_estimate{instance="a",socket="0",channel="0",direction="both"}
        values: 1+0x20
      - series: pmubox_upi_estimate{instance="a",socket="0",link="0",direction="transmit"}
        values: 1+0x20
      - series: pmubox_pcie_estimate{instance="b",socket="0",bus="stack0",direction="read"}
        values: 0+0x20
      - series: pmubox_events_total{socket="0",event="llc_miss_sampled_ns"}
        values: 0+66000x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_miss_sampled_ns"}
        values: 0+60x20
      - series: pmubox_events_total{socket="0",event="llc_miss_samples"}
        values: 0+600x20
      - series: pmubox_events_running_seconds_total{socket="0",event="llc_miss_samples"}
        values: 0+60x20
    promql_expr_test:
      - expr: round(1e9 * socket:pmubox_read_latency:seconds)
        eval_time: 15m
        exp_samples:
          - labels: '{socket="0",event="llc_miss_reads"}'
            value: 110
      - expr: socket:pmubox_estimate:max5m + 0
        eval_time: 15m
        exp_samples:
          - labels: '{instance="a",socket="0",kind="memory"}'
            value: 1
          - labels: '{instance="a",socket="0",kind="upi"}'
            value: 1
          - labels: '{instance="b",socket="0",kind="pcie"}'
            value: 0
    alert_rule_test:
      - alertname: PmuboxNotCounting
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: a, socket: "1"}
            exp_annotations:
              summary: A memory channel was counted for less than 90% of the expected time.
          - exp_labels: {instance: c, socket: "0"}
            exp_annotations:
              summary: A memory channel was counted for less than 90% of the expected time.
          - exp_labels: {instance: d, socket: "0"}
            exp_annotations:
              summary: A memory channel was counted for less than 90% of the expected time.
