# One node, with its store in a volume:
#   FLIPBOOK_TOKEN=... docker compose -f docker/compose.yaml up --build
name: flipbook

services:
  flipbook:
    image: flipbook
    build: {context: .., dockerfile: docker/Dockerfile}
    environment:
      FLIPBOOK_TOKEN: ${FLIPBOOK_TOKEN:?set it to a secret of your own}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["store:/data"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 35s # The daemon drains for up to 25 s, and then saves its sessions.

volumes:
  store:
