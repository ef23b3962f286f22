-- One row. Its ID is in every marker, so that two installations can share a cloud project.
CREATE TABLE installations (
    id TEXT PRIMARY KEY
);

CREATE TABLE teams (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL UNIQUE,
    limits        TEXT,
    identity      TEXT NOT NULL,
    created_at    $TIME NOT NULL,
    allowed       TEXT,
    approval      TEXT,
    lease_default BIGINT NOT NULL DEFAULT 0, -- in nanoseconds, as is lease_max; 0 is none
    lease_max     BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE clouds (
    name          TEXT PRIMARY KEY,
    position      INTEGER NOT NULL,
    simulated     BOOLEAN NOT NULL,
    project_id    TEXT NOT NULL,
    project_name  TEXT NOT NULL,
    region_names  TEXT,
    admin         BOOLEAN NOT NULL,
    role_names    TEXT,
    problem       TEXT NOT NULL,
    paused_at     $TIME,
    paused_by     TEXT NOT NULL,
    version       TEXT NOT NULL,
    service_types TEXT
);

CREATE TABLE offerings (
    cloud     TEXT NOT NULL REFERENCES clouds ON DELETE CASCADE,
    region    TEXT NOT NULL,
    service   TEXT NOT NULL,
    inventory TEXT,
    problem   TEXT NOT NULL,
    read_at   $TIME,
    PRIMARY KEY (cloud, region, service)
);

CREATE TABLE requests (
    id          TEXT PRIMARY KEY,
    team_id     TEXT NOT NULL REFERENCES teams,
    action      TEXT NOT NULL,
    state       TEXT NOT NULL,
    created_by  TEXT NOT NULL,
    keep        BOOLEAN NOT NULL,
    rolls_back  BOOLEAN NOT NULL,
    rollback_id TEXT NOT NULL,
    undoes_id   TEXT NOT NULL,
    status_key  TEXT NOT NULL UNIQUE,
    trace       TEXT NOT NULL DEFAULT '',
    deed        TEXT,
    failure     TEXT,
    created_at  $TIME NOT NULL,
    deadline    $TIME NOT NULL,
    resumed_at  $TIME,
    finished_at $TIME,
    job_id      BIGINT,
    due_at      $TIME,
    held        TEXT NOT NULL DEFAULT '',
    admitted_as TEXT NOT NULL DEFAULT '',
    admission   TEXT
);
CREATE INDEX requests_by_team ON requests (team_id, id);
CREATE INDEX requests_unfinished ON requests (id) WHERE finished_at IS NULL;
CREATE INDEX requests_with_job ON requests (team_id, job_id) WHERE job_id IS NOT NULL;
CREATE INDEX requests_due ON requests (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE resources (
    id               TEXT PRIMARY KEY,
    team_id          TEXT NOT NULL REFERENCES teams,
    name             TEXT NOT NULL,
    kind             TEXT NOT NULL,
    cloud            TEXT NOT NULL,
    region           TEXT NOT NULL,
    identity         TEXT NOT NULL,
    parent           TEXT NOT NULL,
    parent_id        TEXT NOT NULL,
    part             TEXT NOT NULL,
    formulas         TEXT,
    import           TEXT NOT NULL,
    owner            TEXT NOT NULL,
    description      TEXT NOT NULL,
    labels           TEXT,
    spec             TEXT NOT NULL,
    uses             TEXT,
    will_use         TEXT,
    generation       INTEGER NOT NULL,
    revision         INTEGER NOT NULL,
    doomed           BOOLEAN NOT NULL,
    state            TEXT NOT NULL,
    wait_reason      TEXT NOT NULL,
    wait_detail      TEXT NOT NULL,
    wait_since       $TIME NOT NULL,
    failure          TEXT,
    placement        TEXT,
    login            TEXT NOT NULL,
    salt             TEXT NOT NULL,
    scale            INTEGER NOT NULL,
    outputs          TEXT,
    search           TEXT NOT NULL,
    last_request_id  TEXT NOT NULL,
    created_at       $TIME NOT NULL,
    changed_at       $TIME NOT NULL,
    ready_at         $TIME,
    due_at           $TIME,
    removed_at       $TIME,
    lease_expires_at $TIME,
    lease_asked      TEXT NOT NULL DEFAULT '',
    lease_echoed     TEXT NOT NULL DEFAULT '',
    lease_granted_at $TIME,
    lease_warned     BOOLEAN NOT NULL DEFAULT FALSE,
    lease_delete_at  $TIME,
    lease_hindrance  TEXT NOT NULL DEFAULT '',
    lease_waking     BOOLEAN NOT NULL DEFAULT FALSE,
    lease_lock       TEXT,
    lease_due_at     $TIME,
    metered          TEXT
);
CREATE INDEX resources_by_parent ON resources (parent_id) WHERE parent_id <> '' AND removed_at IS NULL;
CREATE INDEX resources_due ON resources (due_at) WHERE due_at IS NOT NULL;
CREATE UNIQUE INDEX resources_by_name ON resources (team_id, name) WHERE removed_at IS NULL;

CREATE TABLE links (
    resource_id TEXT NOT NULL REFERENCES resources,
    target_id   TEXT NOT NULL REFERENCES resources,
    PRIMARY KEY (resource_id, target_id)
);
CREATE INDEX links_by_target ON links (target_id, resource_id);

CREATE TABLE changes (
    request_id  TEXT NOT NULL REFERENCES requests,
    position    INTEGER NOT NULL,
    resource_id TEXT NOT NULL,
    name        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    verb        TEXT NOT NULL,
    generation  INTEGER NOT NULL,
    proposed    TEXT,
    previous    TEXT,
    own         BOOLEAN NOT NULL,
    along       BOOLEAN NOT NULL,
    part        BOOLEAN NOT NULL,
    ended       BOOLEAN NOT NULL,
    failure     TEXT,
    PRIMARY KEY (request_id, position)
);
CREATE INDEX changes_by_resource ON changes (resource_id, request_id);

CREATE TABLE objects (
    id           TEXT PRIMARY KEY,
    team_id      TEXT NOT NULL REFERENCES teams,
    resource_id  TEXT NOT NULL REFERENCES resources,
    ref          TEXT NOT NULL,
    label        TEXT NOT NULL,
    name         TEXT NOT NULL,
    type         TEXT NOT NULL,
    params       TEXT NOT NULL,
    secret       TEXT NOT NULL,
    zone         TEXT NOT NULL,
    zones        TEXT,
    placed_by    TEXT NOT NULL,
    import       TEXT NOT NULL,
    home_id      TEXT NOT NULL,
    wanted       BOOLEAN NOT NULL,
    lapsed       BOOLEAN NOT NULL,
    fate         TEXT NOT NULL,
    cloud        TEXT NOT NULL,
    region       TEXT NOT NULL,
    project_id   TEXT NOT NULL,
    marker       TEXT NOT NULL,
    state        TEXT NOT NULL,
    applied      TEXT NOT NULL,
    cloud_id     TEXT NOT NULL,
    facts        TEXT NOT NULL,
    restored     BOOLEAN NOT NULL,
    shared       BOOLEAN NOT NULL,
    damage       TEXT NOT NULL,
    watched_by   TEXT NOT NULL,
    sent_at      $TIME,
    doubted_at   $TIME,
    twins_until  $TIME,
    look_at      $TIME,
    retry_at     $TIME,
    attempts     INTEGER NOT NULL,
    discards     INTEGER NOT NULL,
    wait_reason  TEXT NOT NULL,
    wait_detail  TEXT NOT NULL,
    wait_since   $TIME NOT NULL,
    failure      TEXT,
    last_fault   TEXT,
    setbacks     TEXT,
    ready_at     $TIME,
    gone_at      $TIME,
    version      INTEGER NOT NULL,
    job_id       BIGINT,
    due_at       $TIME
);
CREATE INDEX objects_by_resource ON objects (resource_id);
CREATE INDEX objects_by_cloud_id ON objects (cloud_id);
CREATE INDEX objects_by_home ON objects (home_id, type) WHERE home_id <> '';
CREATE INDEX objects_watched ON objects (cloud, region, watched_by) WHERE watched_by <> '';
CREATE INDEX objects_with_job ON objects (team_id, job_id) WHERE job_id IS NOT NULL;
CREATE INDEX objects_due ON objects (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE edges (
    object_id TEXT NOT NULL REFERENCES objects,
    target_id TEXT NOT NULL REFERENCES objects,
    kind      TEXT NOT NULL,
    stale     BOOLEAN NOT NULL,
    PRIMARY KEY (object_id, target_id)
);
CREATE INDEX edges_by_target ON edges (target_id);

-- A VLAN that is not free: claimed for one of our networks or, with no object, seen to be someone else's.
CREATE TABLE vlans (
    cloud     TEXT NOT NULL,
    region    TEXT NOT NULL,
    physnet   TEXT NOT NULL,
    vlan      INTEGER NOT NULL,
    object_id TEXT UNIQUE REFERENCES objects,
    since     $TIME NOT NULL,
    PRIMARY KEY (cloud, region, physnet, vlan)
);

CREATE TABLE orphans (
    id          TEXT PRIMARY KEY,
    cloud       TEXT NOT NULL,
    region      TEXT NOT NULL,
    service     TEXT NOT NULL,
    home_id     TEXT NOT NULL,
    type        TEXT NOT NULL,
    cloud_id    TEXT NOT NULL,
    name        TEXT NOT NULL,
    marker      TEXT NOT NULL,
    found_at    $TIME NOT NULL,
    doomed_by   TEXT NOT NULL,
    problem     TEXT NOT NULL,
    UNIQUE (cloud, region, type, cloud_id)
);

CREATE TABLE steps (
    request_id  TEXT NOT NULL REFERENCES requests,
    object_id   TEXT NOT NULL, -- a foreign key would need an index, only to prune objects
    resource_id TEXT NOT NULL,
    position    INTEGER NOT NULL,
    verb        TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    started_at  $TIME,
    finished_at $TIME,
    unusual     BOOLEAN NOT NULL,
    pace        TEXT NOT NULL,
    PRIMARY KEY (request_id, object_id)
);
CREATE INDEX steps_open ON steps (resource_id) WHERE outcome = '';
CREATE INDEX steps_by_pace ON steps (pace, finished_at) WHERE pace <> '';

CREATE TABLE events (
    seq        $SEQUENCE,
    time       $TIME NOT NULL,
    type       TEXT NOT NULL,
    team_id    TEXT NOT NULL,
    actor      TEXT NOT NULL,
    request_id TEXT NOT NULL,
    resource   TEXT NOT NULL,
    state      TEXT NOT NULL,
    message    TEXT NOT NULL,
    news_for   TEXT NOT NULL,
    address    TEXT NOT NULL DEFAULT ''
);
CREATE INDEX events_by_team ON events (team_id, seq);
CREATE INDEX events_by_resource ON events (team_id, resource, seq);
CREATE INDEX events_by_request ON events (request_id, seq);
CREATE INDEX events_news ON events (news_for, seq) WHERE news_for <> '';
CREATE INDEX events_by_actor ON events (actor, seq) WHERE actor <> 'system';
CREATE INDEX events_by_address ON events (address, seq) WHERE address <> '';

CREATE TABLE receipts (
    caller     TEXT NOT NULL,
    key        TEXT NOT NULL,
    digest     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    created_at $TIME NOT NULL,
    PRIMARY KEY (caller, key)
);
CREATE INDEX receipts_by_age ON receipts (created_at);

CREATE TABLE chores (
    task    TEXT NOT NULL,
    cloud   TEXT NOT NULL,
    region  TEXT NOT NULL,
    service TEXT NOT NULL,
    home_id TEXT NOT NULL,
    job_id  BIGINT,
    due_at  $TIME,
    PRIMARY KEY (task, cloud, region, service, home_id)
);

CREATE TABLE heartbeats (
    process TEXT PRIMARY KEY,
    alone   BOOLEAN NOT NULL, -- it has a cloud that no other process can reach
    since   $TIME NOT NULL,   -- it has missed no beat since
    seen_at $TIME NOT NULL
);
