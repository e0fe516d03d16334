# SPDX-License-Identifier: GPL-2.0
# Example queries over the output of "pmubox export", as Prometheus rules.
groups:
  - name: pmubox
    rules:
      # Dividing by the time counted scales a multiplexed value, and makes the
      # result independent of when the file was written and scraped.
      - record: channel:pmubox_memory_bytes:rate5m
        expr: >
          rate(pmubox_memory_bytes_total[5m])
          / (rate(pmubox_memory_running_seconds_total[5m]) > 0)

      # A sum that would lack a box is left out.
      - record: socket:pmubox_memory_bytes:rate5m
        expr: >
          sum by (instance, socket, direction)
          (channel:pmubox_memory_bytes:rate5m)
          unless on (instance, socket)
          (rate(pmubox_memory_running_seconds_total[5m]) == 0
           or pmubox_socket_incomplete{kind="memory"} == 1)

      - record: node:pmubox_memory_bytes:rate5m
        expr: >
          sum by (instance, node) (
            channel:pmubox_memory_bytes:rate5m
            and on (instance, socket) socket:pmubox_memory_bytes:rate5m)

      # These two need --measure upi and pcie.
      - record: socket:pmubox_upi_bytes:rate5m
        expr: >
          sum by (instance, socket, direction) (
            rate(pmubox_upi_bytes_total[5m])
            / (rate(pmubox_upi_running_seconds_total[5m]) > 0))
          unless on (instance, socket)
          (rate(pmubox_upi_running_seconds_total[5m]) == 0
           or pmubox_socket_incomplete{kind="upi"} == 1)

      - record: bus:pmubox_pcie_bytes:rate5m
        expr: >
          rate(pmubox_pcie_bytes_total[5m])
          / (rate(pmubox_pcie_running_seconds_total[5m]) > 0)

      # The rest need --measure all, or its groups.
      - record: event:pmubox_events:rate5m
        expr: >
          rate(pmubox_events_total[5m])
          / (rate(pmubox_events_running_seconds_total[5m]) > 0)

      - record: socket:pmubox_memory_utilisation:ratio
        expr: >
          sum without (event)
          (event:pmubox_events:rate5m{event=~"memory_(read|write)_bytes"})
          / ignoring (event) pmubox_awake_rate{event="memory_peak"}
          unless ignoring (event)
          rate(pmubox_events_running_seconds_total{event=~"memory_(read|write)_bytes"}[5m]) == 0

      - record: socket:pmubox_upi_utilisation:ratio
        expr: >
          event:pmubox_events:rate5m{event=~"upi_.*_busy"}
          / ignoring (event) group_left pmubox_awake_rate{event="upi_peak"}

      # The clocks may stop while a socket sleeps.
      - record: socket:pmubox_uncore_frequency:hertz
        expr: >
          event:pmubox_events:rate5m{event="llc_clock"}
          / ignoring (event) (clamp_max(
            event:pmubox_events:rate5m{event="memory_clockticks"}
            / ignoring (event) pmubox_awake_rate{event="awake_memory_clock"}, 1) > 0.1)
          > 750e6

      # Its label "event" tells all reads from the local and the remote ones.
      - record: socket:pmubox_read_latency:seconds
        expr: >
          label_replace(event:pmubox_events:rate5m{event=~".*_read_cycles"},
                        "event", "${1}s", "event", "(.*)_cycles")
          / (event:pmubox_events:rate5m > 0)
          / ignoring (event) group_left socket:pmubox_uncore_frequency:hertz
          or label_replace(
            event:pmubox_events:rate5m{event="llc_miss_sampled_ns"} / 1e9
            / ignoring (event) (event:pmubox_events:rate5m{event="llc_miss_samples"} > 0),
            "event", "llc_miss_reads", "event", "")

      - record: socket:pmubox_remote_reads:ratio
        expr: >
          sum without (event)
          (event:pmubox_events:rate5m{event=~"llc_miss_remote_(reads|prefetches)"})
          / (sum without (event)
          (event:pmubox_events:rate5m{event=~"llc_miss_(local|remote)_(reads|prefetches)"}) > 0)
          unless ignoring (event) rate(pmubox_events_running_seconds_total{
            event=~"llc_miss_(local|remote)_(reads|prefetches)"}[5m]) == 0

      - record: socket:pmubox_llc_misses:ratio
        expr: >
          event:pmubox_events:rate5m{event="llc_misses"}
          / ignoring (event) (event:pmubox_events:rate5m{event="llc_lookups"} > 0)

      # 1 where a socket's traffic of that kind was only an estimate.
      - record: socket:pmubox_estimate:max5m
        expr: >
          max by (instance, socket, kind) (
            label_replace(max_over_time(pmubox_memory_estimate[5m]), "kind", "memory", "", "")
            or label_replace(max_over_time(pmubox_upi_estimate[5m]), "kind", "upi", "", "")
            or label_replace(max_over_time(pmubox_pcie_estimate[5m]), "kind", "pcie", "", ""))

      # This also fires when the export has stopped and its file is stale. Where the
      # export's own events must take turns, it says how much time to expect.
      - alert: PmuboxNotCounting
        expr: >
          min by (instance, socket) (
            rate(pmubox_memory_running_seconds_total[10m])
            / on (instance, socket) group_left
            min by (instance, socket) (pmubox_socket_expected_ratio{kind="memory"})
            or rate(pmubox_memory_running_seconds_total[10m])) < 0.9
        annotations:
          summary: A memory channel was counted for less than 90% of the expected time.

      - alert: PmuboxCountersOverwritten
        expr: sum by (instance) (increase(pmubox_conflicts_total[10m])) > 0
        annotations:
          summary: Another tool writes the counters. Run it under pmubox claim.

      - alert: PmuboxTotalIncomplete
        expr: pmubox_socket_incomplete == 1
        annotations:
          summary: A box cannot be reached. pmubox doctor names it.
