-- What the portal's project had in a region when an admin last asked, for import.
CREATE TABLE holdings (
    cloud      TEXT NOT NULL REFERENCES clouds ON DELETE CASCADE,
    region     TEXT NOT NULL,
    project_id TEXT NOT NULL,
    held       TEXT,
    problem    TEXT NOT NULL,
    pending    BOOLEAN NOT NULL,
    read_at    $TIME,
    tried_at   $TIME,
    PRIMARY KEY (cloud, region)
);
