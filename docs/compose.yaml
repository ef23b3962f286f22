# Slipway with PostgreSQL, built from this checkout; see deploying.md.
name: slipway

services:
  portal:
    image: slipway
    build: ..
    restart: unless-stopped
    depends_on:
      database: {condition: service_healthy}
    ports: ["127.0.0.1:8080:8080"]
    environment:
      SLIPWAY_DATABASE_URL: postgres://slipway@database/slipway?sslmode=disable
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a password for the database}
      # The key ring is in a volume, which outlives the container.
      SLIPWAY_ROTATE_KEYS_EVERY: 30d
      # Without a cloud it serves the simulator. For a real one, uncomment this and the mount.
      # SLIPWAY_CLOUD: openstack
    volumes:
      - portal:/data
      # - ./clouds.yaml:/etc/openstack/clouds.yaml:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: slipway
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, which the image's first, temporary server does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, slipway]
      interval: 2s
      retries: 30

volumes:
  portal:
  database:
