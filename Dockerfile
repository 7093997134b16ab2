ARG BUILDER=docker.io/library/golang:1.26

FROM --platform=$BUILDPLATFORM $BUILDER AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH VERSION
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.release=$VERSION" -o /out/webmcpd ./cmd/webmcpd \
    && mkdir /out/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/webmcpd /webmcpd
# Only automatic certificates are written, and only here.
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
# Under HTTPS, 8080 speaks TLS and 8081 redirects to it.
ENV WEBMCPD_LISTEN=:8080 WEBMCPD_HTTP_LISTEN=:8081 WEBMCPD_STORAGE=/data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=5s CMD ["/webmcpd", "health"]
ENTRYPOINT ["/webmcpd"]
CMD ["serve"]
