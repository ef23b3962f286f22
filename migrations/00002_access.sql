CREATE TABLE users (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL UNIQUE,
    admin         BOOLEAN NOT NULL,
    email         TEXT NOT NULL DEFAULT '',
    password_hash TEXT NOT NULL,
    last_address  TEXT NOT NULL,
    provider      TEXT NOT NULL DEFAULT '',
    issuer        TEXT NOT NULL DEFAULT '',
    subject       TEXT NOT NULL DEFAULT '',
    known_as      TEXT NOT NULL DEFAULT '',
    group_admin   BOOLEAN NOT NULL DEFAULT FALSE,
    disabled_at   $TIME,
    created_at    $TIME NOT NULL
);
CREATE UNIQUE INDEX users_by_subject ON users (issuer, subject) WHERE issuer <> '';
CREATE INDEX users_by_login ON users (known_as);

CREATE TABLE ssh_keys (
    id          TEXT PRIMARY KEY,
    user_id     TEXT NOT NULL REFERENCES users,
    name        TEXT NOT NULL,
    public_key  TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    created_at  $TIME NOT NULL,
    used_at     $TIME,
    UNIQUE (user_id, fingerprint)
);

CREATE TABLE sign_ins (
    id          TEXT PRIMARY KEY,
    user_id     TEXT NOT NULL REFERENCES users,
    secret_hash TEXT NOT NULL UNIQUE,
    method      TEXT NOT NULL,
    address     TEXT NOT NULL,
    browser     TEXT NOT NULL,
    created_at  $TIME NOT NULL,
    expires_at  $TIME NOT NULL
);
CREATE INDEX sign_ins_by_user ON sign_ins (user_id);

CREATE TABLE sign_in_links (
    secret_hash TEXT PRIMARY KEY,
    user_id     TEXT NOT NULL REFERENCES users,
    creator_id  TEXT NOT NULL,
    expires_at  $TIME NOT NULL
);

CREATE TABLE throttles (
    key      TEXT PRIMARY KEY,
    clear_at $TIME NOT NULL
);
CREATE INDEX throttles_by_age ON throttles (clear_at);

CREATE TABLE known_projects (
    id        TEXT PRIMARY KEY,
    name      TEXT NOT NULL,
    domain_id TEXT NOT NULL
);
CREATE INDEX known_projects_by_name ON known_projects (name);

CREATE TABLE team_links (
    id         TEXT PRIMARY KEY,
    team_id    TEXT NOT NULL REFERENCES teams,
    provider   TEXT NOT NULL,
    source     TEXT NOT NULL,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at $TIME NOT NULL,
    UNIQUE (provider, source, team_id)
);
CREATE INDEX team_links_by_team ON team_links (team_id, id);

CREATE TABLE memberships (
    team_id    TEXT NOT NULL REFERENCES teams,
    user_id    TEXT NOT NULL REFERENCES users,
    role       TEXT NOT NULL,
    link_id    TEXT NOT NULL DEFAULT '',
    created_at $TIME NOT NULL,
    PRIMARY KEY (team_id, user_id)
);
CREATE INDEX memberships_by_user ON memberships (user_id);

CREATE TABLE invitations (
    id          TEXT PRIMARY KEY,
    team_id     TEXT NOT NULL REFERENCES teams,
    role        TEXT NOT NULL,
    note        TEXT NOT NULL,
    secret_hash TEXT NOT NULL UNIQUE,
    creator_id  TEXT NOT NULL,
    created_by  TEXT NOT NULL,
    created_at  $TIME NOT NULL,
    expires_at  $TIME NOT NULL
);
CREATE INDEX invitations_by_team ON invitations (team_id, id);

CREATE TABLE tokens (
    id           TEXT PRIMARY KEY,
    team_id      TEXT NOT NULL REFERENCES teams,
    name         TEXT NOT NULL,
    role         TEXT NOT NULL,
    secret_hash  TEXT NOT NULL UNIQUE,
    keeper       TEXT NOT NULL,
    created_by   TEXT NOT NULL,
    created_at   $TIME NOT NULL,
    expires_at   $TIME,
    used_at      $TIME,
    used_from    TEXT NOT NULL,
    suspended_at $TIME
);
CREATE INDEX tokens_by_team ON tokens (team_id, id);
CREATE INDEX tokens_by_keeper ON tokens (keeper, id);
