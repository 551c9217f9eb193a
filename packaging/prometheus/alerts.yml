# Example alerts. They expect the API's scrape job to be "berth-api", and the workers' to be "berth-worker".
# Every API reports the same inventory, hence the max over instances.
groups:
  - name: berth
    rules:
      - alert: BerthProcessDown
        expr: up{job=~"berth-api|berth-worker"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} on {{ $labels.instance }} does not answer."
          action: Read its log, and run berth doctor with its configuration file. Mounted volumes keep working.

      - alert: BerthTemporalUnreachable
        expr: berth_temporal_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The API on {{ $labels.instance }} cannot use Temporal.
          action: Run berth doctor there. Mounted volumes keep working, but none can be attached or detached.

      - alert: BerthClusterFrozen
        expr: max by (cluster) (berth_cluster_frozen) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Cluster {{ $labels.cluster }} is frozen, so no volume can be attached.
          action: Run berth cluster status, which says what it waits for, and follow docs/recovery.md.

      - alert: BerthAttachmentStuck
        expr: max by (cluster) (berth_attachment_oldest_unfinished_seconds) > 300
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: An attach or detach in {{ $labels.cluster }} has been going on for over 5 minutes.
          action: berth status lists it, and berth explain VOLUME gives the remedy.

      - alert: BerthAttachmentFailed
        expr: max by (cluster) (berth_attachments{state="failed"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} attachments in {{ $labels.cluster }} have failed."
          action: Run berth explain VOLUME, then attach again or detach.

      - alert: BerthMountAbnormal
        expr: max by (cluster) (berth_attachments_abnormal) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} mounts in {{ $labels.cluster }} are dead, hung, replaced, read-only or full."
          action: Find them with berth volume list, and run berth explain VOLUME.

      - alert: BerthVolumeFull
        expr: >-
          max by (cluster, volume) (
            berth_volume_used_bytes / (berth_volume_used_bytes + berth_volume_available_bytes) > 0.9
            or berth_volume_inodes_used / berth_volume_inodes > 0.9)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Volume {{ $labels.volume }} in {{ $labels.cluster }} has used over 90% of its bytes or inodes.
          action: Free some space, or run berth volume grow. berth explain says why autoGrow has not.

      - alert: BerthVolumeSoonFull
        expr: >-
          max by (cluster, volume) (
            predict_linear(berth_volume_available_bytes[6h], 86400) < 0
            and berth_volume_used_bytes / berth_volume_capacity_bytes > 0.6)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Volume {{ $labels.volume }} in {{ $labels.cluster }} will be full within a day at this rate.
          action: Run berth volume grow, or have it grow by itself with berth volume modify --grow-up-to.

      - alert: BerthScheduleLate
        expr: max by (cluster, schedule) (berth_schedule_late) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A volume has missed a snapshot of schedule {{ $labels.schedule }} in {{ $labels.cluster }}.
          action: Run berth schedule status {{ $labels.schedule }}. berth_scheduled_snapshot_age_seconds has each volume.

      - alert: BerthNodeUnreachable
        expr: max by (cluster) (berth_nodes{state="unreachable"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} nodes in {{ $labels.cluster }} are unreachable."
          action: Find them with berth node list. Restart the worker, or fence the node once the host is off.

      - alert: BerthControllerUnhealthy
        expr: max by (cluster, plugin) (berth_plugin_controller_healthy) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The controller of {{ $labels.plugin }} in {{ $labels.cluster }} is unhealthy.
          action: Run berth plugin status {{ $labels.plugin }}, and read the driver's log.

      - alert: BerthNodePluginUnhealthy
        expr: max by (cluster, plugin) (berth_plugin_nodes{health="unhealthy"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Plugin {{ $labels.plugin }} is unhealthy on {{ $value }} nodes of {{ $labels.cluster }}.
          action: Find them with berth node list, and read the driver's log there.

      - alert: BerthCsiCallsFailing
        expr: >-
          sum by (cluster, plugin, rpc) (rate(berth_csi_calls_seconds_count{code!="OK", rpc!="Probe"}[10m]))
          / sum by (cluster, plugin, rpc) (rate(berth_csi_calls_seconds_count[10m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over a quarter of {{ $labels.rpc }} calls to {{ $labels.plugin }} in {{ $labels.cluster }} fail.
          action: Read the driver's log. berth keeps retrying what may succeed.

      # The two counters below do not exist until their first event, which increase() misses: hence "unless offset".
      # Temporal retries a failing workflow task at least every 10 minutes, so a window of 15 keeps this one firing.
      - alert: BerthWorkflowTasksFailing
        expr: >-
          sum by (cluster, workflow_type) (
            increase(temporal_workflow_task_execution_failed_total{job="berth-worker"}[15m]) > 0
            or (temporal_workflow_task_execution_failed_total{job="berth-worker"}
              unless temporal_workflow_task_execution_failed_total offset 15m))
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A {{ $labels.workflow_type }} workflow in {{ $labels.cluster }} fails its tasks, and so does no work.
          action: >-
            Search the cluster worker's log for "Workflow task processing failure", which names the workflow.
            If workers of two versions are running, stop the older. Mounted volumes keep working.

      - alert: BerthSignalsDropped
        expr: >-
          sum by (cluster, workflow_type) (
            increase(temporal_corrupted_signals_total{job="berth-worker"}[15m]) > 0
            or (temporal_corrupted_signals_total{job="berth-worker"}
              unless temporal_corrupted_signals_total offset 15m))
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.workflow_type }} workflow in {{ $labels.cluster }} dropped a Signal that it could not decode.
          action: >-
            Search the cluster worker's log for "Failure deserializing signal input", which names the Signal.
            Bring all workers to one version, and check that workflow's volume or node.
