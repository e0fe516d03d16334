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

      # These two need --measure all.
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

      # This also fires when the export has stopped and its file is stale.
      - alert: PmuboxNotCounting
        expr: >
          min by (instance, socket)
          (rate(pmubox_memory_running_seconds_total[10m])) < 0.9
        annotations:
          summary: A memory channel was counted for less than 90% of the time.

      - alert: PmuboxCountersOverwritten
        expr: sum by (instance) (increase(pmubox_conflicts_total[10m])) > 0
        annotations:
          summary: Another tool writes the counters. Run it under pmubox claim.

      - alert: PmuboxTotalIncomplete
        expr: pmubox_socket_incomplete == 1
        annotations:
          summary: A box cannot be reached. pmubox doctor names it.
