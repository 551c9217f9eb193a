# promtool test rules alerts-test.yml
rule_files: [alerts.yml]
tests:
  - name: a healthy cluster raises nothing, nor does a short fault
    interval: 1m
    input_series:
      - {series: 'up{job="berth-api"}', values: 1x10 0 1x20}
      - {series: 'up{job="another"}', values: 0x30}
      - {series: 'berth_volume_capacity_bytes{cluster="prod", volume="db"}', values: 1000x30}
      - {series: 'berth_volume_used_bytes{cluster="prod", volume="db"}', values: 800x30}
      - {series: 'berth_volume_available_bytes{cluster="prod", volume="db"}', values: 200x30}
      - {series: 'berth_schedule_late{cluster="prod", schedule="hourly"}', values: 0x10 1 0x20}
      - {series: 'berth_temporal_up', values: 1x10 0 1x20}
      - {series: 'berth_cluster_frozen{cluster="prod"}', values: 0x10 1 0x20}
      - {series: 'berth_attachment_oldest_unfinished_seconds{cluster="prod"}', values: 120x30}
      - {series: 'berth_attachments{cluster="prod", state="attached"}', values: 9x30}
      - {series: 'berth_attachments{cluster="prod", state="failed"}', values: 0x30}
      - {series: 'berth_attachments_abnormal{cluster="prod"}', values: 0x30}
      - {series: 'berth_nodes{cluster="prod", state="unreachable"}', values: 0x10 1 0x20}
      - {series: 'berth_plugin_controller_healthy{cluster="prod", plugin="ebs"}', values: 1x30}
      - {series: 'berth_plugin_nodes{cluster="prod", plugin="ebs", health="healthy"}', values: 3x30}
      - {series: 'berth_csi_calls_seconds_count{rpc="NodeStageVolume", code="OK"}', values: 0+9x30}
      - {series: 'berth_csi_calls_seconds_count{rpc="NodeStageVolume", code="ABORTED"}', values: 0+1x30}
      - {series: 'temporal_workflow_task_execution_failed_total{job="another"}', values: 1+1x30}
      - {series: 'temporal_corrupted_signals_total{job="another"}', values: 1+1x30}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: each fault raises its alert once, however many APIs report it
    interval: 1m
    input_series:
      - {series: 'up{job="berth-worker"}', values: 0x30}
      - {series: 'berth_temporal_up', values: 0x30}
      - {series: 'berth_volume_capacity_bytes{cluster="prod", volume="db"}', values: 1000x30}
      - {series: 'berth_volume_used_bytes{cluster="prod", volume="db"}', values: 920+1x30}
      - {series: 'berth_volume_available_bytes{cluster="prod", volume="db"}', values: 80-1x30}
      - {series: 'berth_schedule_late{cluster="prod", schedule="hourly"}', values: 1x30}
      - {series: 'berth_cluster_frozen{cluster="prod", instance="a"}', values: 1x30}
      - {series: 'berth_cluster_frozen{cluster="prod", instance="b"}', values: 1x30}
      - {series: 'berth_attachment_oldest_unfinished_seconds{cluster="prod", instance="a"}', values: 0+60x30}
      - {series: 'berth_attachment_oldest_unfinished_seconds{cluster="prod", instance="b"}', values: 0+60x30}
      - {series: 'berth_attachments{cluster="prod", state="failed"}', values: 1x30}
      - {series: 'berth_attachments_abnormal{cluster="prod"}', values: 1x30}
      - {series: 'berth_nodes{cluster="prod", state="unreachable"}', values: 1x30}
      - {series: 'berth_plugin_controller_healthy{cluster="prod", plugin="ebs"}', values: 0x30}
      - {series: 'berth_plugin_nodes{cluster="prod", plugin="ebs", health="unhealthy"}', values: 1x30}
      - {series: 'berth_csi_calls_seconds_count{rpc="NodeStageVolume", code="OK"}', values: 0+1x30}
      - {series: 'berth_csi_calls_seconds_count{rpc="NodeStageVolume", code="INTERNAL"}', values: 0+1x30}
      - {series: 'temporal_workflow_task_execution_failed_total{job="berth-worker", cluster="prod", instance="a"}', values: 1+1x30}
      - {series: 'temporal_workflow_task_execution_failed_total{job="berth-worker", cluster="prod", instance="b"}', values: 1+1x30}
      - {series: 'temporal_corrupted_signals_total{job="berth-worker", cluster="prod"}', values: 1+1x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="BerthProcessDown"}', value: 1}
          - {labels: '{alertname="BerthTemporalUnreachable"}', value: 1}
          - {labels: '{alertname="BerthClusterFrozen"}', value: 1}
          - {labels: '{alertname="BerthAttachmentStuck"}', value: 1}
          - {labels: '{alertname="BerthAttachmentFailed"}', value: 1}
          - {labels: '{alertname="BerthMountAbnormal"}', value: 1}
          - {labels: '{alertname="BerthVolumeFull"}', value: 1}
          - {labels: '{alertname="BerthVolumeSoonFull"}', value: 1}
          - {labels: '{alertname="BerthScheduleLate"}', value: 1}
          - {labels: '{alertname="BerthNodeUnreachable"}', value: 1}
          - {labels: '{alertname="BerthControllerUnhealthy"}', value: 1}
          - {labels: '{alertname="BerthNodePluginUnhealthy"}', value: 1}
          - {labels: '{alertname="BerthCsiCallsFailing"}', value: 1}
          - {labels: '{alertname="BerthWorkflowTasksFailing"}', value: 1}
          - {labels: '{alertname="BerthSignalsDropped"}', value: 1}

  - name: a counter's first appearance raises its alert, which ends when the counter stays still
    interval: 1m
    input_series:
      - {series: 'temporal_workflow_task_execution_failed_total{job="berth-worker", cluster="prod"}', values: _x20 1x40}
      - {series: 'temporal_corrupted_signals_total{job="berth-worker", cluster="prod"}', values: _x20 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 19m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 21m
        exp_samples:
          - {labels: '{alertname="BerthWorkflowTasksFailing"}', value: 1}
          - {labels: '{alertname="BerthSignalsDropped"}', value: 1}
      - {expr: ALERTS, eval_time: 36m, exp_samples: []}

  - name: a workflow task that is retried every 10 minutes keeps its alert firing without a break
    interval: 1m
    input_series:
      - {series: 'temporal_workflow_task_execution_failed_total{job="berth-worker", cluster="prod"}', values: 1x9 2x9 3x9 4x9 5x9 6x9}
    promql_expr_test:
      - expr: sum(count_over_time(ALERTS{alertstate="firing"}[49m30s]))
        eval_time: 59m
        exp_samples: [{labels: '{}', value: 50}]
