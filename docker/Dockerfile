# From the project's root: docker build -f docker/Dockerfile -t flipbook .
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/packages scripts/
RUN apt-get update && sed -n 's/^build: //p' scripts/packages \
    | DEBIAN_FRONTEND=noninteractive xargs apt-get install -y --no-install-recommends dpkg-dev file
COPY . .
RUN cmake -S . -B /build -G Ninja && cmake --build /build && cd /build && cpack -B /package

# The package knows which libraries the programs need, so no second list of them is kept here.
# It only recommends ffmpeg, which MP4 and WebM need.
FROM ${BASE}
RUN --mount=type=bind,from=build,source=/package,target=/package \
    apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /package/*.deb ffmpeg \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 /data
COPY docker/healthcheck /usr/local/bin/flipbook-healthcheck

# Beyond loopback the daemon starts only with FLIPBOOK_TOKEN, or with FLIPBOOK_PUBLIC=true.
ENV FLIPBOOK_LISTEN=0.0.0.0:8080 FLIPBOOK_STORE=/data/store.sqlite
USER 10001:10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=5s CMD ["flipbook-healthcheck"]
ENTRYPOINT ["flipbookd"]
