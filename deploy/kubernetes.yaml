# Three replicas behind an Ingress that ends TLS, sharing MCP pairings through Redis. Needs Kubernetes 1.25 or later.
# Set the image, the upstream, the public name and the pod network, and then:
#   kubectl create secret generic webmcpd-redis --from-literal=password="$(openssl rand -hex 24)"
#   kubectl apply -f kubernetes.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: webmcpd-policy}
data:
  # Edits take effect without a restart.
  policy.yaml: |
    version: 1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: webmcpd}
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: webmcpd}
  template:
    metadata:
      labels: {app: webmcpd}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9180"}
    spec:
      automountServiceAccountToken: false
      # Service links would add WEBMCPD_* variables of their own.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: webmcpd}
      containers:
        - name: webmcpd
          image: registry.example.org/webmcpd:latest
          env:
            - {name: WEBMCPD_UPSTREAM, value: "http://legacy-app"}
            - {name: WEBMCPD_PUBLIC_URL, value: "https://app.example.org"}
            - {name: WEBMCPD_TRUSTED_PROXIES, value: 10.244.0.0/16}
            - {name: WEBMCPD_POLICY, value: /etc/webmcpd/policy.yaml}
            - {name: WEBMCPD_ADMIN, value: ":9180"}
            - {name: WEBMCPD_LOG_FORMAT, value: json}
            # The Ingress goes on sending requests for a moment after a pod is told to stop.
            - {name: WEBMCPD_DRAIN_DELAY, value: 10s}
            - {name: WEBMCPD_DRAIN_TIMEOUT, value: 25s}
            - {name: WEBMCPD_MCP, value: "true"}
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: webmcpd-redis, key: password}
            - {name: WEBMCPD_REDIS, value: "redis://:$(REDIS_PASSWORD)@webmcpd-redis:6379"}
          ports:
            - {name: http, containerPort: 8080}
            - {name: admin, containerPort: 9180}
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: policy, mountPath: /etc/webmcpd, readOnly: true}
      volumes:
        - name: policy
          configMap: {name: webmcpd-policy}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: webmcpd}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: webmcpd}
---
apiVersion: v1
kind: Service
metadata: {name: webmcpd}
spec:
  selector: {app: webmcpd}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# Have your controller allow 32 MB requests and six-minute responses, as nginx.conf does.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: webmcpd}
spec:
  tls:
    - {hosts: [app.example.org], secretName: app-example-org-tls}
  rules:
    - host: app.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: webmcpd, port: {name: http}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: webmcpd-redis}
spec:
  serviceName: webmcpd-redis
  selector:
    matchLabels: {app: webmcpd-redis}
  template:
    metadata:
      labels: {app: webmcpd-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: docker.io/library/redis:7-alpine
          args: [--appendonly, "yes", --requirepass, $(REDIS_PASSWORD)]
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: webmcpd-redis, key: password}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
---
apiVersion: v1
kind: Service
metadata: {name: webmcpd-redis}
spec:
  clusterIP: None
  selector: {app: webmcpd-redis}
  ports:
    - {name: redis, port: 6379}
