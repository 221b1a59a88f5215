# HAProxy, three nodes and Redis:
#   FLIPBOOK_TOKEN=... docker compose -f docker/compose.cluster.yaml up --build
name: flipbook-cluster

x-node: &node
  image: flipbook
  pull_policy: never # The first node builds it.
  environment:
    FLIPBOOK_TOKEN: ${FLIPBOOK_TOKEN:?set it to a secret of your own}
    FLIPBOOK_STORE: redis://redis
  depends_on:
    redis: {condition: service_healthy}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 35s # The daemon drains for up to 25 s, and then saves its sessions.

services:
  proxy:
    image: docker.io/library/haproxy:3.0
    environment:
      PROXY_LISTEN: ":8080"
      NODE_1: node-1:8080
      NODE_2: node-2:8080
      NODE_3: node-3:8080
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    depends_on: [node-1, node-2, node-3]
    restart: unless-stopped

  node-1:
    <<: *node
    build: {context: .., dockerfile: docker/Dockerfile}
  node-2: *node
  node-3: *node

  # It has no password, so no port of it is published.
  redis:
    image: docker.io/library/redis:7.2
    command: [redis-server, /etc/redis/redis.conf]
    volumes: ["./redis.conf:/etc/redis/redis.conf:ro", "store:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
    restart: unless-stopped

volumes:
  store:
