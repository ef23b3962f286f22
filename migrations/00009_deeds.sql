-- What requests have returned, such as console logs.
CREATE TABLE results (
    request_id TEXT PRIMARY KEY REFERENCES requests,
    value      TEXT NOT NULL,
    created_at $TIME NOT NULL
);
CREATE INDEX results_by_age ON results (created_at);
CREATE INDEX results_sealed_value ON results (substr(value, 8, 16), request_id) WHERE substr(value, 1, 7) = 'sealed:';

-- The latest of Nova's log of each server.
CREATE TABLE action_logs (
    object_id TEXT PRIMARY KEY REFERENCES objects,
    revision  TEXT NOT NULL,
    entries   TEXT
);
