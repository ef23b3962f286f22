-- What pieces of text a block of events or of resources holds, so that a search can pass the others by.
CREATE TABLE sieves (
    source TEXT NOT NULL, -- the table that the block is of
    block  BIGINT NOT NULL,
    bits   $BYTES NOT NULL,
    PRIMARY KEY (source, block)
);

-- An event's block follows from its number. A resource is given one, and is in block 0 until then.
ALTER TABLE resources ADD COLUMN block BIGINT NOT NULL DEFAULT 0;
CREATE INDEX resources_by_block ON resources (block, team_id);

CREATE TRIGGER resource_reworded AFTER UPDATE OF search ON resources FOR EACH ROW
WHEN (NEW.block <> 0 AND OLD.search <> NEW.search)
BEGIN
    UPDATE resources SET block = 0 WHERE id = NEW.id;
END;

CREATE INDEX requests_by_asker ON requests (team_id, created_by);
