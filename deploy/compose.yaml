name: qfsum

x-common: &common
  image: qfsum:0.1.0
  # The owner of the output folder.
  user: ${QFSUM_USER:-10001}
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [dask]

# The job and the workers must see the tables at the same paths.
x-tables: &tables
  - ${QFSUM_INPUT:-../examples/news}:/data/input:ro
  - ${QFSUM_OUT:?set QFSUM_OUT to the absolute path of an existing folder}:/data/out

services:
  scheduler:
    <<: *common
    command: [dask, scheduler, --host, 0.0.0.0, --port, "8786", --no-dashboard, --dashboard-address, "127.0.0.1:0"]

  worker:
    <<: *common
    command: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --no-dashboard, --dashboard-address, "127.0.0.1:0"]
    depends_on: [scheduler]
    volumes: *tables
    restart: on-failure
    deploy:
      replicas: ${QFSUM_WORKERS:-2}
      resources:
        limits: {memory: 1536M}

  job:
    <<: *common
    # Compose's own `restart: on-failure` would also repeat statuses 2 and 3.
    command: [qfsum-retry, qfsum, run, /data/input, --out, /data/out, --scheduler, "tcp://scheduler:8786"]
    depends_on: [scheduler, worker]
    volumes: *tables
    stop_grace_period: 60s

networks:
  # A scheduler runs whatever it is sent: no published ports, and no route in or out.
  dask:
    internal: true
