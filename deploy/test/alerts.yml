# Tests of ../alerts.yml, which check-alerts runs.
rule_files: [../alerts.yml]
tests:
  - name: a service stops answering
    interval: 1m
    input_series:
      - {series: 'up{job="windrow",instance="a"}', values: '1 1 0x10'}
    alert_rule_test:
      - {alertname: WindrowServiceDown, eval_time: 3m, exp_alerts: []}
      - alertname: WindrowServiceDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: windrow, instance: a}
            exp_annotations:
              summary: "a does not answer."
  - name: a plan stays pending
    interval: 1m
    input_series:
      - {series: 'windrow_committer_plan_age_seconds{table="t"}', values: '0+60x40'}
    alert_rule_test:
      - {alertname: WindrowPlanStuck, eval_time: 29m, exp_alerts: []}
      - alertname: WindrowPlanStuck
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: critical, table: t}
            exp_annotations:
              summary: "A plan of t has been pending for half an hour."
              description: "A pending plan holds back cleaning and archival. The console shows what it waits for, and `windrow cancel` ends it."
  - name: one group fails, and others are only dropped
    interval: 1m
    input_series:
      - {series: 'windrow_committer_groups_total{result="failed"}', values: '0x9 1x30'}
      - {series: 'windrow_committer_groups_total{result="dropped"}', values: '0+1x40'}
    alert_rule_test:
      - {alertname: WindrowPlanFailed, eval_time: 9m, exp_alerts: []}
      - {alertname: WindrowPlanFailed, eval_time: 30m, exp_alerts: []}
      - alertname: WindrowPlanFailed
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "A plan failed, or some of its groups did. The console and the committer's log give the reason."
  - name: a table keeps failing, and another fails once
    interval: 1m
    input_series:
      - {series: 'windrow_table_failures_total{service="planner"}', values: '0+2x30'}
      - {series: 'windrow_table_failures_total{service="committer"}', values: '0 1x30'}
    alert_rule_test:
      - {alertname: WindrowTableFailing, eval_time: 10m, exp_alerts: []}
      - alertname: WindrowTableFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, service: planner}
            exp_annotations:
              summary: "The planner keeps failing on a table. Its log names it."
  - name: tasks are sent again
    interval: 1m
    input_series:
      - {series: 'windrow_committer_tasks_resent_total', values: '0+1x30'}
    alert_rule_test:
      - {alertname: WindrowTasksRetried, eval_time: 5m, exp_alerts: []}
      - alertname: WindrowTasksRetried
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Tasks are sent again and again. Executors may be dying, or short of memory."
  - name: a consumer falls behind
    interval: 1m
    input_series:
      - {series: 'windrow_consumer_lag{service="executor"}', values: '2000x30'}
      - {series: 'windrow_consumer_lag{service="planner"}', values: '900x30'}
    alert_rule_test:
      - {alertname: WindrowConsumerBehind, eval_time: 10m, exp_alerts: []}
      - alertname: WindrowConsumerBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, service: executor}
            exp_annotations:
              summary: "The executor is over 1,000 messages behind."
  - name: a plan comes late
    interval: 1m
    input_series:
      - {series: 'windrow_planner_commit_to_plan_seconds_max', values: '5 5 700'}
    alert_rule_test:
      - {alertname: WindrowPlanningSlow, eval_time: 1m, exp_alerts: []}
      - alertname: WindrowPlanningSlow
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations:
              summary: "A plan came more than ten minutes after the last commit."
              description: "This is expected after a pause, and when a clustering window opens."
  - name: a message is set aside
    interval: 1m
    input_series:
      - {series: 'windrow_messages_dead_total{service="planner"}', values: '0 0 1x30'}
    alert_rule_test:
      - {alertname: WindrowDeadLetters, eval_time: 1m, exp_alerts: []}
      - {alertname: WindrowDeadLetters, eval_time: 25m, exp_alerts: []}
      - alertname: WindrowDeadLetters
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Messages were set aside. The topic of dead letters gives the reasons."
  - name: a problem and a warning last, and a brief problem passes
    interval: 1m
    input_series:
      - {series: 'windrow_table_health{table="broken"}', values: '2x130'}
      - {series: 'windrow_table_health{table="slow"}', values: '1x130'}
      - {series: 'windrow_table_health{table="brief"}', values: '0 0 0 0 2 2 2 0x120'}
      - {series: 'windrow_lake_tables{health="problem"}', values: '1x3 2x2 1x120'}
    alert_rule_test:
      - {alertname: WindrowTableProblem, eval_time: 4m, exp_alerts: []}
      - alertname: WindrowTableProblem
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, table: broken}
            exp_annotations:
              summary: "broken has a problem."
              description: "`windrow status` and the console name it, with its remedy."
      - {alertname: WindrowTableWarning, eval_time: 110m, exp_alerts: []}
      - alertname: WindrowTableWarning
        eval_time: 125m
        exp_alerts:
          - exp_labels: {severity: warning, table: slow}
            exp_annotations:
              summary: "slow has had a warning for two hours."
              description: "`windrow status` and the console name it, with its remedy."
      - {alertname: WindrowProblemsWithoutMeters, eval_time: 20m, exp_alerts: []}
  - name: tables without meters of their own lose files
    interval: 1m
    input_series:
      - {series: 'windrow_lake_findings{kind="missing-file"}', values: '0 0 3x10'}
      - {series: 'windrow_lake_findings{kind="damaged-file"}', values: '0x12'}
      - {series: 'windrow_lake_findings{kind="small-files"}', values: '9x12'}
      - {series: 'windrow_lake_tables{health="problem"}', values: '0 0 3x10'}
    alert_rule_test:
      - {alertname: WindrowFilesLost, eval_time: 1m, exp_alerts: []}
      - alertname: WindrowFilesLost
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, kind: missing-file}
            exp_annotations:
              summary: "Tables with a missing-file finding: 3."
              description: "Restore the files while copies of them still exist. `windrow status` names them."
      - {alertname: WindrowProblemsWithoutMeters, eval_time: 5m, exp_alerts: []}
      - alertname: WindrowProblemsWithoutMeters
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "3 tables have a problem, which is more than have meters of their own."
  - name: small files pile up
    interval: 1m
    input_series:
      - {series: 'windrow_lake_small_files', values: '1000+5x480'}
      - {series: 'windrow_lake_findings{kind="small-files"}', values: '1x480'}
    alert_rule_test:
      - {alertname: WindrowNotKeepingUp, eval_time: 6h30m, exp_alerts: []}
      - alertname: WindrowNotKeepingUp
        eval_time: 7h30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "The lake has half as many small files again as six hours ago."
              description: "Add executors, raise windrow.lake.max.plans, or switch on tables that are only observed."
  - name: small files grow in a lake that has few
    interval: 1m
    input_series:
      - {series: 'windrow_lake_small_files', values: '10+1x480'}
      - {series: 'windrow_lake_findings{kind="small-files"}', values: '0x480'}
    alert_rule_test:
      - {alertname: WindrowNotKeepingUp, eval_time: 7h30m, exp_alerts: []}
  - name: ingestion fails, falls behind and leaves a record out
    interval: 1m
    input_series:
      - {series: 'windrow_ingest_delay_seconds{table="t",topic="trips"}', values: '0+60x30'}
      - {series: 'windrow_ingest_commits_total{table="t",topic="trips",result="failed"}', values: '0+1x30'}
      - {series: 'windrow_ingest_commits_total{table="u",topic="trips",result="refused"}', values: '0+1x30'}
      - {series: 'windrow_ingest_dead_letters_total{table="t",topic="trips"}', values: '0 0 1x28'}
    alert_rule_test:
      - {alertname: WindrowIngestBehind, eval_time: 18m, exp_alerts: []}
      - alertname: WindrowIngestBehind
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, table: t, topic: trips}
            exp_annotations:
              summary: "Records of trips have waited over 15 minutes for t."
      - {alertname: WindrowIngestFailing, eval_time: 10m, exp_alerts: []}
      - alertname: WindrowIngestFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, table: t, topic: trips}
            exp_annotations:
              summary: "Commits of trips to t keep failing. The worker's log says why."
      - {alertname: WindrowIngestDeadLetters, eval_time: 1m, exp_alerts: []}
      - {alertname: WindrowIngestDeadLetters, eval_time: 25m, exp_alerts: []}
      - alertname: WindrowIngestDeadLetters
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, table: t, topic: trips}
            exp_annotations:
              summary: "Records of trips were left out of t. The dead letters give the reasons."
