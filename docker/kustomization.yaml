# kubectl create secret generic flipbook --from-literal=token=... --from-literal=redis-password=...
# kubectl apply -k docker
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubernetes/flipbook.yaml
  - kubernetes/autoscaler.yaml
  - kubernetes/redis.yaml
configMapGenerator:
  - name: flipbook-redis
    files: [redis.conf]
images:
  - name: flipbook
    newName: registry.example.com/flipbook # Where you have pushed the image.
    newTag: 0.1.0
