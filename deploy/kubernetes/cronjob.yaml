# One pod with a local cluster on loopback, so it needs no operator and no Service.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: qfsum-nightly
spec:
  schedule: "0 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 3600
  jobTemplate:
    spec:
      backoffLimit: 3
      # Two pods at once would contend for the lock on the output.
      podReplacementPolicy: Failed
      podFailurePolicy:
        rules:
          # Bad input and failed topics would only repeat.
          - action: FailJob
            onExitCodes: {containerName: job, operator: In, values: [2, 3]}
          # An eviction resumes without using up an attempt.
          - action: Ignore
            onPodConditions:
              - {type: DisruptionTarget, status: "True"}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: qfsum
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 60
          automountServiceAccountToken: false
          volumes:
            - {name: tmp, emptyDir: {}}
          containers:
            - name: job
              image: qfsum:0.1.0
              command: [qfsum, run, "s3://my-bucket/input", --out, "s3://my-bucket/out", --workers, "2"]
              envFrom:
                - secretRef: {name: qfsum-storage, optional: true}
              # 1 GB for each worker and for the client, and the mapped cache once.
              resources:
                requests: {cpu: "2", memory: 3584Mi}
                limits: {memory: 3584Mi}
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
