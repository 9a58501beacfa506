# Alert rules for Prometheus: name this file under rule_files.
# CanondDown expects the scrape job to be called "canond".
groups:
  - name: canond
    rules:
      - alert: CanondDown
        expr: up{job="canond"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          description: "`systemctl status canond`: the last log line names the cause of a stop."

      - alert: CanondNoWriter
        expr: max by (pipeline, shard) (canond_shard_role{role="writer"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No instance writes shard {{ $labels.shard }} of {{ $labels.pipeline }}"
          description: "See whether the instances reach the brokers, or are still restoring."

      - alert: CanondStalled
        expr: canond_lag_records > 0 and rate(canond_commit_seconds_count[5m]) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Records wait for {{ $labels.instance }}, and it commits nothing"
          description: "Look in the log for a failing broker or registry."

      - alert: CanondNotReady
        expr: canond_ready == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has not been ready for ten minutes"
          description: "`canond status` gives the cause."

      - alert: CanondFault
        expr: canond_fault == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.part }} is failing for {{ $labels.instance }}"
          description: "`canond status` gives the cause."

      - alert: CanondFallingBehind
        expr: canond_lag_records > 10000 and deriv(canond_lag_records[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is {{ $value | humanize }} records behind, and losing ground"
          description: "Look at CPU and commit time. If one core is full, add shards."

      - alert: CanondRejectingRecords
        expr: rate(canond_rejected_records_total[10m]) > 0.01 * rate(canond_records_total[10m])
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} rejects more than one record in a hundred"
          description: "The cause is in the headers of the rejected topic."

      - alert: CanondSlowCommits
        expr: histogram_quantile(0.99, rate(canond_commit_seconds_bucket[10m])) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Transactions of {{ $labels.instance }} take over a second to commit"
          description: "Look at the brokers."

      - alert: CanondDictionaryFull
        expr: max by (pipeline, dictionary, shard) (canond_dictionary_full) == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.dictionary }} of {{ $labels.pipeline }} is at its size limit and has stopped learning"
          description: "Raise max_strings, or set a retention."

      - alert: CanondRedisBehind
        expr: min_over_time(canond_redis_backlog_bytes[10m]) > 1e6 or min_over_time(canond_redis_refilling[10m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Redis does not catch up with {{ $labels.instance }}"
          description: "Look at Redis's memory and latency. The mirror catches up by itself."

      - alert: CanondStandbyBehind
        expr: min_over_time(canond_standby_lag_records[10m]) > 100000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The standby {{ $labels.instance }} would be slow to take over"
          description: "Look at the standby's CPU, disk and network."
