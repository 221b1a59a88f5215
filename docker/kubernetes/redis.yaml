apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: flipbook-redis
spec:
  serviceName: flipbook-redis
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: flipbook-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: flipbook-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: docker.io/library/redis:7.2
          args: [/etc/redis/redis.conf, --maxmemory, 3gb, --requirepass, $(REDISCLI_AUTH)]
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: flipbook, key: redis-password}
          ports:
            - {name: redis, containerPort: 6379}
          resources:
            requests: {cpu: 500m, memory: 4Gi}
          readinessProbe:
            exec: {command: [sh, -c, "redis-cli ping | grep -q PONG"]}
            periodSeconds: 2
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/redis}
            - {name: store, mountPath: /data}
      volumes:
        - name: settings
          configMap: {name: flipbook-redis}
  volumeClaimTemplates:
    - metadata:
        name: store
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 16Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: flipbook-redis
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: flipbook-redis}
  ports:
    - {name: redis, port: 6379}
