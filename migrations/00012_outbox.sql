CREATE TABLE webhooks (
    id            TEXT PRIMARY KEY,
    team_id       TEXT NOT NULL REFERENCES teams,
    name          TEXT NOT NULL,
    url           TEXT NOT NULL,
    origin        TEXT NOT NULL,
    events        TEXT,
    secret        TEXT NOT NULL,
    old_secret    TEXT NOT NULL,
    rotated_at    $TIME,
    enabled       BOOLEAN NOT NULL,
    problem       TEXT NOT NULL,
    failing_since $TIME,
    rest_until    $TIME,
    keeper        TEXT NOT NULL,
    created_by    TEXT NOT NULL,
    created_at    $TIME NOT NULL
);
CREATE INDEX webhooks_by_team ON webhooks (team_id, id);
CREATE INDEX webhooks_sealed_url ON webhooks (substr(url, 8, 16), id) WHERE substr(url, 1, 7) = 'sealed:';
CREATE INDEX webhooks_sealed_secret ON webhooks (substr(secret, 8, 16), id) WHERE substr(secret, 1, 7) = 'sealed:';
CREATE INDEX webhooks_sealed_old_secret ON webhooks (substr(old_secret, 8, 16), id) WHERE substr(old_secret, 1, 7) = 'sealed:';

-- No foreign key: rows are added under the lock on events, where waiting for a webhook's row could deadlock.
CREATE TABLE deliveries (
    id         TEXT PRIMARY KEY,
    webhook_id TEXT NOT NULL,
    type       TEXT NOT NULL,
    payload    TEXT NOT NULL,
    state      TEXT NOT NULL,
    failures   INTEGER NOT NULL,
    attempts   TEXT,
    created_at $TIME NOT NULL,
    due_at     $TIME
);
CREATE INDEX deliveries_by_webhook ON deliveries (webhook_id, id);
CREATE INDEX deliveries_failed ON deliveries (webhook_id, id) WHERE state = 'failed';
CREATE INDEX deliveries_due ON deliveries (webhook_id, due_at, id) WHERE due_at IS NOT NULL;
CREATE INDEX deliveries_by_age ON deliveries (created_at);

CREATE TABLE mutes (
    user_id TEXT NOT NULL REFERENCES users,
    topic   TEXT NOT NULL,
    PRIMARY KEY (user_id, topic)
);

CREATE TABLE notes (
    id         TEXT PRIMARY KEY,
    user_id    TEXT NOT NULL,
    topic      TEXT NOT NULL,
    mail_id    TEXT NOT NULL,
    type       TEXT NOT NULL,
    team_id    TEXT NOT NULL,
    actor      TEXT NOT NULL,
    request_id TEXT NOT NULL,
    resource   TEXT NOT NULL,
    message    TEXT NOT NULL,
    due_at     $TIME
);
CREATE INDEX notes_by_mail ON notes (mail_id, user_id, topic);
CREATE INDEX notes_due ON notes (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE mails (
    id         TEXT PRIMARY KEY,
    user_id    TEXT NOT NULL,
    topic      TEXT NOT NULL,
    state      TEXT NOT NULL,
    recipient  TEXT NOT NULL,
    subject    TEXT NOT NULL,
    attempts   INTEGER NOT NULL,
    problem    TEXT NOT NULL,
    created_at $TIME NOT NULL,
    tried_at   $TIME,
    due_at     $TIME
);
CREATE INDEX mails_by_person ON mails (user_id, topic, id);
CREATE INDEX mails_due ON mails (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX mails_by_attempt ON mails (tried_at) WHERE tried_at IS NOT NULL;
CREATE INDEX mails_by_age ON mails (created_at);

CREATE TABLE told_causes (
    id      TEXT PRIMARY KEY,
    seen_at $TIME NOT NULL
);
