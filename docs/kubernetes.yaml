# Slipway on Kubernetes 1.30 or later, with a PostgreSQL of your own. deploying.md makes the three Secrets.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: slipway
spec:
  selector: &selector
    matchLabels: &labels {app.kubernetes.io/name: slipway}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      # They would be variables named SLIPWAY_*, like the settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: *selector}
      containers:
        - name: slipway
          image: registry.example.org/slipway:latest
          ports:
            - {name: http, containerPort: 8080}
          env:
            - {name: SLIPWAY_PUBLIC_URL, value: "https://portal.example.org"}
            - {name: SLIPWAY_TRUSTED_PROXIES, value: 10.0.0.0/8}
            - {name: SLIPWAY_CLOUD, value: openstack}
            - {name: SLIPWAY_KEY_RING, value: /etc/slipway/keys}
            - {name: SLIPWAY_LOG_FORMAT, value: json}
          envFrom:
            - secretRef: {name: slipway}
          # A start may migrate the database, or wait for a replica that does.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 300
          # Not /readyz: a restart does not bring a database back.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          # Serve on until the Service has stopped sending.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: clouds, mountPath: /etc/openstack, readOnly: true}
            - {name: keys, mountPath: /etc/slipway/keys, readOnly: true}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: clouds, secret: {secretName: slipway-clouds, defaultMode: 0440}}
        - {name: keys, secret: {secretName: slipway-keys, defaultMode: 0440}}
---
apiVersion: v1
kind: Service
metadata:
  name: slipway
spec:
  selector: {app.kubernetes.io/name: slipway}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# By CPU, and not by waiting requests: those mostly wait for the cloud, which more replicas do not hurry.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: slipway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: slipway}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: slipway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: slipway}
