# Only qfsum's pods in this namespace may reach qfsum's pods. No ports are listed, because workers pick theirs.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: qfsum
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: qfsum
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: qfsum
