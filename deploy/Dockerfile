# From the repository's root: docker build -f deploy/Dockerfile -t qfsum:0.1.0 .
FROM python:3.12-slim

COPY . /src
WORKDIR /src
RUN pip install --no-cache-dir --constraint constraints.txt ".[s3,delta]"
RUN install -m 755 deploy/retry.sh /usr/local/bin/qfsum-retry

# Root owns the filled cache and any user may read it, so a container builds nothing when it starts.
ENV QFSUM_CACHE=/opt/qfsum/cache
RUN qfsum wordnet build && chmod -R a+rX "$QFSUM_CACHE"

RUN useradd --uid 10001 --create-home qfsum
# A number, because Kubernetes can't check runAsNonRoot against a name.
USER 10001
WORKDIR /tmp
CMD ["qfsum", "--help"]
