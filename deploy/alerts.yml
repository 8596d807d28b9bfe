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
