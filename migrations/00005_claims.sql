-- Names that only one resource of all the teams can have, such as a host in DNS.
CREATE TABLE claims (
    name        TEXT PRIMARY KEY,
    resource_id TEXT NOT NULL REFERENCES resources
);
CREATE INDEX claims_by_resource ON claims (resource_id);
