-- Which key has which role. The keys themselves are files, named by these fingerprints.
CREATE TABLE ring_keys (
    id    TEXT PRIMARY KEY,
    role  TEXT NOT NULL,
    since $TIME NOT NULL
);
CREATE UNIQUE INDEX ring_keys_by_role ON ring_keys (role) WHERE role IN ('staged', 'primary');

-- The serving processes, and the staged key that each has found in its folder.
CREATE TABLE ring_holders (
    id        TEXT PRIMARY KEY,
    host      TEXT NOT NULL,
    dir       TEXT NOT NULL,
    staged_id TEXT NOT NULL,
    seen_at   $TIME NOT NULL
);

-- Sealed text starts with "sealed:" and its key's ID. Only such rows are in these indexes.
CREATE INDEX resources_sealed_spec ON resources (substr(spec, 8, 16), id) WHERE substr(spec, 1, 7) = 'sealed:';
CREATE INDEX changes_sealed_proposed ON changes (substr(proposed, 8, 16), request_id, position) WHERE substr(proposed, 1, 7) = 'sealed:';
CREATE INDEX changes_sealed_previous ON changes (substr(previous, 8, 16), request_id, position) WHERE substr(previous, 1, 7) = 'sealed:';
CREATE INDEX objects_sealed_params ON objects (substr(params, 8, 16), id) WHERE substr(params, 1, 7) = 'sealed:';
CREATE INDEX objects_sealed_secret ON objects (substr(secret, 8, 16), id) WHERE substr(secret, 1, 7) = 'sealed:';
CREATE INDEX objects_sealed_applied ON objects (substr(applied, 8, 16), id) WHERE substr(applied, 1, 7) = 'sealed:';
CREATE INDEX receipts_sealed_digest ON receipts (substr(digest, 8, 16), caller, key) WHERE substr(digest, 1, 7) = 'sealed:';
