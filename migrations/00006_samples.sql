-- The load of each autoscaled pool over the last hour.
CREATE TABLE samples (
    resource_id TEXT NOT NULL REFERENCES resources,
    taken_at    $TIME NOT NULL,
    connections INTEGER NOT NULL,
    problem     TEXT NOT NULL,
    recommended INTEGER NOT NULL,
    replicas    INTEGER NOT NULL,
    ready       INTEGER NOT NULL,
    PRIMARY KEY (resource_id, taken_at)
);

CREATE INDEX objects_balancers ON objects (cloud, region, home_id) WHERE type = 'load_balancer' AND state IN ('ready', 'updating');
