# The build image needs Go, a C compiler and CA certificates. The runtime image needs only a C
# library at least as new as the build image's.
ARG BUILD_IMAGE=golang:1.26-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The build has no .git to tell it.
ARG VERSION
# SQLite is C.
RUN CGO_ENABLED=1 go build -ldflags="-s -w -X $(go list -m)/server.release=$VERSION" -o /out/slipway . && mkdir /out/data

FROM ${RUNTIME_IMAGE}
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/slipway /usr/local/bin/
COPY --from=build --chown=65532:65532 /out/data /data
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
# Variables and not flags, so that the health check reads the same settings as the portal.
ENV SLIPWAY_LISTEN=:8080 SLIPWAY_DATA=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["slipway", "health"]
# No shell in between, so that SIGTERM reaches the portal and it drains.
ENTRYPOINT ["slipway"]
