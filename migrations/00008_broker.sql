-- The requests that the service broker has made, by the IDs that a platform gave.
CREATE TABLE broker_operations (
    seq         $SEQUENCE,
    team_id     TEXT NOT NULL REFERENCES teams,
    instance_id TEXT NOT NULL,
    binding_id  TEXT NOT NULL,
    verb        TEXT NOT NULL,
    scope       TEXT NOT NULL,
    resource_id TEXT NOT NULL, -- it has no row while its create is held
    request_id  TEXT NOT NULL REFERENCES requests
);

CREATE INDEX broker_operations_by_instance ON broker_operations (team_id, instance_id, binding_id, seq);
CREATE INDEX broker_operations_by_request ON broker_operations (request_id);
