CREATE INDEX requests_awaiting ON requests (team_id, id) WHERE held <> '' AND finished_at IS NULL;

-- The order of each request that has been held, and its plan.
CREATE TABLE holds (
    request_id TEXT PRIMARY KEY REFERENCES requests,
    body       TEXT NOT NULL,
    timeout    BIGINT NOT NULL,
    asker      TEXT,
    plan       TEXT NOT NULL,
    resources  TEXT,
    adds       TEXT
);
CREATE INDEX holds_sealed_body ON holds (substr(body, 8, 16), request_id) WHERE substr(body, 1, 7) = 'sealed:';

-- The line of those that wait for quota.
CREATE TABLE tickets (
    seq         $SEQUENCE,
    request_id  TEXT NOT NULL UNIQUE REFERENCES requests,
    team_id     TEXT NOT NULL,
    turn        BIGINT NOT NULL,
    since       $TIME NOT NULL,
    demands     TEXT,
    claims      TEXT,
    shortfall   DOUBLE PRECISION NOT NULL,
    keeps_until $TIME NOT NULL,
    cloud       TEXT NOT NULL,
    region      TEXT NOT NULL,
    service     TEXT NOT NULL,
    detail      TEXT NOT NULL
);
CREATE INDEX tickets_in_line ON tickets (turn, seq);

-- Quota that has been promised, and that the last reading may not show.
CREATE TABLE reservations (
    seq         $SEQUENCE,
    resource_id TEXT NOT NULL REFERENCES resources,
    cloud       TEXT NOT NULL,
    region      TEXT NOT NULL,
    quota       TEXT NOT NULL,
    amount      BIGINT NOT NULL
);
CREATE INDEX reservations_by_quota ON reservations (cloud, region, quota, amount);
