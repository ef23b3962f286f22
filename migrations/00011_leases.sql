CREATE INDEX resources_lease_due ON resources (lease_due_at) WHERE lease_due_at IS NOT NULL;
CREATE INDEX resources_lease_ending ON resources (team_id, lease_expires_at) WHERE lease_warned AND removed_at IS NULL;

-- A time in which a resource's use did not change. Its ends are Unix milliseconds, so that both
-- databases do the same arithmetic on them.
CREATE TABLE stretches (
    id          TEXT PRIMARY KEY,
    team_id     TEXT NOT NULL REFERENCES teams,
    resource_id TEXT NOT NULL,
    name        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    parent      TEXT NOT NULL,
    owner       TEXT NOT NULL,
    since       BIGINT NOT NULL,
    until       BIGINT NOT NULL,
    servers     DOUBLE PRECISION NOT NULL,
    vcpus       DOUBLE PRECISION NOT NULL,
    ram_gb      DOUBLE PRECISION NOT NULL,
    volume_gb   DOUBLE PRECISION NOT NULL,
    public_ips  DOUBLE PRECISION NOT NULL,
    identities  DOUBLE PRECISION NOT NULL,
    vlans       DOUBLE PRECISION NOT NULL
);
CREATE INDEX stretches_by_team ON stretches (team_id, resource_id, until);
CREATE INDEX stretches_by_resource ON stretches (resource_id, until);
CREATE INDEX stretches_by_end ON stretches (until);
