# Needs the Dask operator. Apply networkpolicy.yaml first: a scheduler runs whatever it is sent.
apiVersion: kubernetes.dask.org/v1
kind: DaskJob
metadata:
  name: qfsum
  # The operator copies these to every pod, where the NetworkPolicy finds them.
  labels:
    app.kubernetes.io/name: qfsum
spec:
  job:
    spec:
      # A bare pod has no podFailurePolicy, and OnFailure would repeat statuses 2 and 3; qfsum-retry decides.
      restartPolicy: Never
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      volumes: &volumes
        - {name: tmp, emptyDir: {}}
      containers:
        - name: job
          image: &image qfsum:0.1.0
          # The operator sets DASK_SCHEDULER_ADDRESS here and in the workers.
          command:
            - qfsum-retry
            - qfsum
            - run
            - s3://my-bucket/input
            - --out
            - s3://my-bucket/out
            - --scheduler
            - $(DASK_SCHEDULER_ADDRESS)
          env: &env
            # The scheduler's node may still be pulling the image.
            - {name: DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT, value: 300s}
          envFrom: &storage
            - secretRef: {name: qfsum-storage, optional: true}
          resources: &resources
            requests: {cpu: "1", memory: 1536Mi}
            limits: {memory: 1536Mi}
          volumeMounts: &mounts
            - {name: tmp, mountPath: /tmp}
          securityContext: &restricted
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
  cluster:
    spec:
      scheduler:
        spec:
          automountServiceAccountToken: false
          volumes: *volumes
          containers:
            - name: scheduler
              image: *image
              command:
                [dask, scheduler, --host, 0.0.0.0, --port, "8786", --no-dashboard, --dashboard-address, "127.0.0.1:0"]
              ports:
                - {name: tcp-comm, containerPort: 8786, protocol: TCP}
              resources: *resources
              volumeMounts: *mounts
              securityContext: *restricted
        service:
          type: ClusterIP
          selector:
            dask.org/cluster-name: qfsum
            dask.org/component: scheduler
          ports:
            - {name: tcp-comm, port: 8786, targetPort: tcp-comm, protocol: TCP}
      worker:
        replicas: 4
        spec:
          automountServiceAccountToken: false
          volumes: *volumes
          containers:
            - name: worker
              image: *image
              command:
                - dask
                - worker
                - $(DASK_SCHEDULER_ADDRESS)
                - --name
                - $(DASK_WORKER_NAME)
                - --nthreads
                - "1"
                - --no-dashboard
                - --dashboard-address
                - "127.0.0.1:0"
              env: *env
              envFrom: *storage
              resources: *resources
              volumeMounts: *mounts
              securityContext: *restricted
