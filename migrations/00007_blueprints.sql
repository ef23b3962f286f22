-- The versions of blueprints that environments have been made from.
CREATE TABLE blueprints (
    name    TEXT NOT NULL,
    version TEXT NOT NULL,
    source  TEXT NOT NULL,
    PRIMARY KEY (name, version)
);

CREATE INDEX blueprints_sealed_source ON blueprints (substr(source, 8, 16), name, version) WHERE substr(source, 1, 7) = 'sealed:';
