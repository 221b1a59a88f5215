apiVersion: apps/v1
kind: Deployment
metadata:
  name: flipbook
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: flipbook}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/name: flipbook}
    spec:
      # Otherwise the Service below would put FLIPBOOK_PORT and the like among the daemon's settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 40 # 5 s below, a drain of up to 25 s, and saving sessions.
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: flipbook
          image: flipbook
          ports:
            - {name: http, containerPort: 8080}
          env:
            - name: FLIPBOOK_TOKEN
              valueFrom:
                secretKeyRef: {name: flipbook, key: token}
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: flipbook, key: redis-password}
            - name: FLIPBOOK_STORE
              value: redis://:$(REDIS_PASSWORD)@flipbook-redis
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
          # Not /readyz: without Redis it fails on every pod, though they can still draw what is posted.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
          lifecycle:
            # The daemon stops accepting at SIGTERM, so the Service must first stop sending to it.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: flipbook
spec:
  selector: {app.kubernetes.io/name: flipbook}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: flipbook
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: flipbook}
