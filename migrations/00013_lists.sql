-- What keeps a list as quick in a large store as in a small one. Most of these indexes leave out the
-- usual case, which is soon found without one, and so cost an ordinary write nothing.
CREATE INDEX resources_by_kind ON resources (team_id, kind, name) WHERE removed_at IS NULL;
CREATE INDEX resources_unready ON resources (team_id, state, name) WHERE removed_at IS NULL AND state <> 'ready';
CREATE INDEX resources_removed ON resources (team_id, name) WHERE removed_at IS NOT NULL;
CREATE INDEX resources_by_parent_name ON resources (team_id, parent, name) WHERE removed_at IS NULL AND parent <> '';
CREATE INDEX requests_under_way ON requests (team_id, id) WHERE finished_at IS NULL;
CREATE INDEX requests_unhappy ON requests (team_id, state, id) WHERE finished_at IS NOT NULL AND state <> 'succeeded';
CREATE INDEX stretches_by_name ON stretches (name);
CREATE INDEX stretches_by_parent ON stretches (parent) WHERE parent <> '';
CREATE INDEX events_by_state ON events (team_id, state, seq) WHERE state IN ('failed', 'degraded', 'cancelled', 'deleted');
CREATE INDEX events_by_time ON events (time, seq) WHERE type <> 'object.changed';
CREATE INDEX events_by_type ON events (type, seq) WHERE type NOT IN ('object.changed', 'request.accepted', 'request.started',
    'request.succeeded', 'resource.pending', 'resource.provisioning', 'resource.ready');

-- How many resources are alike in all that is counted or added up. Only the triggers write it.
CREATE TABLE tallies (
    team_id TEXT NOT NULL,
    kind    TEXT NOT NULL,
    state   TEXT NOT NULL,
    project TEXT NOT NULL,
    region  TEXT NOT NULL,
    uses    TEXT NOT NULL,
    count   INTEGER NOT NULL,
    PRIMARY KEY (team_id, kind, state, project, region, uses)
) $CLUSTERED;

-- What selects each resource, also once it is deleted: "kind:server", and "key" and "key=value" for
-- each label. Only the triggers write it.
CREATE TABLE terms (
    team_id     TEXT NOT NULL,
    term        TEXT NOT NULL,
    live        BOOLEAN NOT NULL,
    named       TEXT NOT NULL,
    resource_id TEXT NOT NULL,
    PRIMARY KEY (team_id, term, live, named, resource_id)
) $CLUSTERED;

CREATE TRIGGER resource_added AFTER INSERT ON resources FOR EACH ROW
BEGIN
    INSERT INTO tallies SELECT NEW.team_id, NEW.kind, NEW.state, CASE NEW.kind WHEN 'identity' THEN NEW.name WHEN 'database' THEN '' ELSE NEW.identity END,
        NEW.region, coalesce(NEW.uses, '{}'), 1 WHERE NEW.removed_at IS NULL
        ON CONFLICT (team_id, kind, state, project, region, uses) DO UPDATE SET count = tallies.count + 1;
    INSERT INTO terms SELECT NEW.team_id, term, NEW.removed_at IS NULL, NEW.name, NEW.id FROM (
        SELECT 'kind:' || NEW.kind AS term
        UNION SELECT key FROM $PAIRS(CAST(NEW.labels AS $JSON))
        UNION SELECT key || '=' || value FROM $PAIRS(CAST(NEW.labels AS $JSON))) AS present;
END;

CREATE TRIGGER resource_recounted AFTER UPDATE ON resources FOR EACH ROW
WHEN (OLD.removed_at IS DISTINCT FROM NEW.removed_at OR OLD.state <> NEW.state OR OLD.identity <> NEW.identity
    OR OLD.region <> NEW.region OR OLD.uses IS DISTINCT FROM NEW.uses)
BEGIN
    UPDATE tallies SET count = count - 1 WHERE OLD.removed_at IS NULL AND (team_id, kind, state, project, region, uses) = (
        OLD.team_id, OLD.kind, OLD.state, CASE OLD.kind WHEN 'identity' THEN OLD.name WHEN 'database' THEN '' ELSE OLD.identity END,
        OLD.region, coalesce(OLD.uses, '{}'));
    DELETE FROM tallies WHERE team_id = OLD.team_id AND kind = OLD.kind AND state = OLD.state AND count = 0;
    INSERT INTO tallies SELECT NEW.team_id, NEW.kind, NEW.state, CASE NEW.kind WHEN 'identity' THEN NEW.name WHEN 'database' THEN '' ELSE NEW.identity END,
        NEW.region, coalesce(NEW.uses, '{}'), 1 WHERE NEW.removed_at IS NULL
        ON CONFLICT (team_id, kind, state, project, region, uses) DO UPDATE SET count = tallies.count + 1;
END;

CREATE TRIGGER resource_relabelled AFTER UPDATE ON resources FOR EACH ROW
WHEN (OLD.removed_at IS DISTINCT FROM NEW.removed_at OR OLD.labels IS DISTINCT FROM NEW.labels)
BEGIN
    DELETE FROM terms WHERE team_id = OLD.team_id AND live = (OLD.removed_at IS NULL) AND named = OLD.name AND resource_id = OLD.id AND term IN (
        SELECT 'kind:' || OLD.kind AS term
        UNION SELECT key FROM $PAIRS(CAST(OLD.labels AS $JSON))
        UNION SELECT key || '=' || value FROM $PAIRS(CAST(OLD.labels AS $JSON)));
    INSERT INTO terms SELECT NEW.team_id, term, NEW.removed_at IS NULL, NEW.name, NEW.id FROM (
        SELECT 'kind:' || NEW.kind AS term
        UNION SELECT key FROM $PAIRS(CAST(NEW.labels AS $JSON))
        UNION SELECT key || '=' || value FROM $PAIRS(CAST(NEW.labels AS $JSON))) AS present;
END;

CREATE TRIGGER resource_pruned AFTER DELETE ON resources FOR EACH ROW
BEGIN
    DELETE FROM terms WHERE team_id = OLD.team_id AND live = FALSE AND named = OLD.name AND resource_id = OLD.id AND term IN (
        SELECT 'kind:' || OLD.kind AS term
        UNION SELECT key FROM $PAIRS(CAST(OLD.labels AS $JSON))
        UNION SELECT key || '=' || value FROM $PAIRS(CAST(OLD.labels AS $JSON)));
END;
