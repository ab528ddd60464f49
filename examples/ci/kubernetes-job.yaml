# Four shards, and a fifth pod that waits for them and writes the report.
# It needs Kubernetes 1.29 or later.
#
# The image has Go and bash, and your module in /src with its dependencies, and with
# shard.sh and merge.sh in /src/ci. The claim must be ReadWriteMany. The Secret
# holds OPENAI_API_KEY. The report is /results/<the Job's uid>/report.html.
apiVersion: batch/v1
kind: Job
metadata:
  name: windtunnel
spec:
  completionMode: Indexed
  completions: 5 # SHARDS + 1
  parallelism: 5
  backoffLimitPerIndex: 0 # no second chance for a flaky agent, and a failed shard stops no other
  activeDeadlineSeconds: 4200
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: windtunnel
          image: registry.example.com/your-app-tests:1
          workingDir: /src
          command:
            - bash
            - -euc
            - |
              # Indexes count from 0, and shards from 1.
              if ((JOB_COMPLETION_INDEX < SHARDS)); then
                exec ci/shard.sh "$RESULTS/$JOB_UID" "$((JOB_COMPLETION_INDEX + 1))" "$SHARDS"
              fi
              exec ci/merge.sh "$RESULTS/$JOB_UID" "$SHARDS" "$WAIT_SECONDS"
          env:
            - {name: SHARDS, value: "4"}
            - {name: WAIT_SECONDS, value: "3600"}
            - {name: RESULTS, value: /results}
            - name: JOB_UID # so that an earlier Job's results never stand in for a lost shard
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['batch.kubernetes.io/controller-uid']
            - {name: WT_RUNTIME, value: openai}
            - {name: WT_MODEL, value: your-model}
            - {name: WT_TRIALS, value: "5"}
          envFrom:
            - secretRef: {name: windtunnel}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: windtunnel-results}
