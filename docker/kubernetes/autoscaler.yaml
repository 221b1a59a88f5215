apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: flipbook
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: flipbook}
  minReplicas: 2
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    # A node that goes cuts its streams and sockets, so nodes go one at a time.
    scaleDown:
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
