# Prometheus rules for Windrow's services, scraped under the job name "windrow".
groups:
  - name: windrow
    rules:
      - alert: WindrowServiceDown
        expr: up{job="windrow"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: WindrowPlanStuck
        expr: max by (table) (windrow_committer_plan_age_seconds) > 1800
        labels: {severity: critical}
        annotations:
          summary: "A plan of {{ $labels.table }} has been pending for half an hour."
          description: A pending plan holds back cleaning and archival. The console shows what it waits for, and `windrow cancel` ends it.
      - alert: WindrowPlanFailed
        expr: sum(increase(windrow_committer_groups_total{result="failed"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A plan failed, or some of its groups did. The console and the committer's log give the reason.
      - alert: WindrowTableFailing
        expr: sum by (service) (increase(windrow_table_failures_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.service }} keeps failing on a table. Its log names it."
      - alert: WindrowTasksRetried
        expr: sum(increase(windrow_committer_tasks_resent_total[30m])) > 10
        labels: {severity: warning}
        annotations:
          summary: Tasks are sent again and again. Executors may be dying, or short of memory.
      - alert: WindrowConsumerBehind
        expr: sum by (service) (windrow_consumer_lag) > 1000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.service }} is over 1,000 messages behind."
      - alert: WindrowPlanningSlow
        expr: max(windrow_planner_commit_to_plan_seconds_max) > 600
        labels: {severity: info}
        annotations:
          summary: A plan came more than ten minutes after the last commit.
          description: This is expected after a pause, and when a clustering window opens.
      - alert: WindrowDeadLetters
        expr: sum(increase(windrow_messages_dead_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Messages were set aside. The topic of dead letters gives the reasons.
  - name: windrow-health
    rules:
      - alert: WindrowTableProblem
        expr: max by (table) (windrow_table_health) == 2
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.table }} has a problem."
          description: "`windrow status` and the console name it, with its remedy."
      - alert: WindrowTableWarning
        expr: max by (table) (windrow_table_health) == 1
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.table }} has had a warning for two hours."
          description: "`windrow status` and the console name it, with its remedy."
      # The totals count every table, also those past windrow.health.metered.tables.
      - alert: WindrowFilesLost
        expr: max by (kind) (windrow_lake_findings{kind=~"missing-file|damaged-file"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "Tables with a {{ $labels.kind }} finding: {{ $value }}."
          description: Restore the files while copies of them still exist. `windrow status` names them.
      - alert: WindrowProblemsWithoutMeters
        expr: max(windrow_lake_tables{health="problem"}) > (count(max by (table) (windrow_table_health) == 2) or vector(0))
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} tables have a problem, which is more than have meters of their own."
      - alert: WindrowNotKeepingUp
        expr: max(windrow_lake_findings{kind="small-files"}) > 0 and max(windrow_lake_small_files) > 1.5 * max(windrow_lake_small_files offset 6h)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The lake has half as many small files again as six hours ago.
          description: Add executors, raise windrow.lake.max.plans, or switch on tables that are only observed.
  - name: windrow-ingest
    rules:
      - alert: WindrowIngestBehind
        expr: max by (table, topic) (windrow_ingest_delay_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Records of {{ $labels.topic }} have waited over 15 minutes for {{ $labels.table }}."
      - alert: WindrowIngestFailing
        expr: sum by (table, topic) (increase(windrow_ingest_commits_total{result="failed"}[10m])) > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Commits of {{ $labels.topic }} to {{ $labels.table }} keep failing. The worker's log says why."
      - alert: WindrowIngestDeadLetters
        expr: sum by (table, topic) (increase(windrow_ingest_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Records of {{ $labels.topic }} were left out of {{ $labels.table }}. The dead letters give the reasons."
