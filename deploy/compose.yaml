# webmcpd before a legacy application: `docker compose up --build`, then open http://localhost:8080/.
services:
  webmcpd:
    build: ..
    image: webmcpd
    environment:
      WEBMCPD_UPSTREAM: http://app:8080
      WEBMCPD_ADMIN: ":9180"
      # For HTTPS, set these two and publish "443:8080" and "80:8081" in place of the first port below.
      # WEBMCPD_DOMAIN: app.example.org
      # WEBMCPD_ACME_AGREE: "true"
    ports:
      - "127.0.0.1:8080:8080"
      - "127.0.0.1:9180:9180"
    volumes:
      - certificates:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 15s
    restart: unless-stopped
    depends_on: [app]

  # Put your own application here. It publishes no port, so it is reached only through webmcpd.
  app:
    image: docker.io/library/adminer:4
    restart: unless-stopped

volumes:
  certificates:
