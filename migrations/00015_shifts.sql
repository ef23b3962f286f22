-- By how much a team's use changed in a quarter of an hour, in which so many stretches began or ended.
-- A column "_late" adds up each change times the milliseconds that it came after the quarter's start.
-- Only the triggers write it.
CREATE TABLE shifts (
    team_id         TEXT NOT NULL,
    moment          BIGINT NOT NULL,
    count           INTEGER NOT NULL,
    servers         DOUBLE PRECISION NOT NULL,
    vcpus           DOUBLE PRECISION NOT NULL,
    ram_gb          DOUBLE PRECISION NOT NULL,
    volume_gb       DOUBLE PRECISION NOT NULL,
    public_ips      DOUBLE PRECISION NOT NULL,
    identities      DOUBLE PRECISION NOT NULL,
    vlans           DOUBLE PRECISION NOT NULL,
    servers_late    DOUBLE PRECISION NOT NULL,
    vcpus_late      DOUBLE PRECISION NOT NULL,
    ram_gb_late     DOUBLE PRECISION NOT NULL,
    volume_gb_late  DOUBLE PRECISION NOT NULL,
    public_ips_late DOUBLE PRECISION NOT NULL,
    identities_late DOUBLE PRECISION NOT NULL,
    vlans_late      DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (team_id, moment)
) $CLUSTERED;
CREATE INDEX stretches_by_start ON stretches (since);

-- SQLite has no procedures, so inserting into this view stands for one. It adds one end of a stretch
-- to the shifts (count 1), or takes it out again (count -1).
CREATE VIEW shifting AS SELECT team_id, moment, count, count AS sign, servers, vcpus, ram_gb, volume_gb, public_ips, identities, vlans
    FROM shifts WHERE FALSE;

CREATE TRIGGER shifted INSTEAD OF INSERT ON shifting FOR EACH ROW
BEGIN
    INSERT INTO shifts SELECT NEW.team_id, NEW.moment - late, NEW.count,
        sign * NEW.servers, sign * NEW.vcpus, sign * NEW.ram_gb, sign * NEW.volume_gb, sign * NEW.public_ips, sign * NEW.identities, sign * NEW.vlans,
        sign * late * NEW.servers, sign * late * NEW.vcpus, sign * late * NEW.ram_gb, sign * late * NEW.volume_gb,
        sign * late * NEW.public_ips, sign * late * NEW.identities, sign * late * NEW.vlans
    FROM (SELECT NEW.sign * NEW.count AS sign, NEW.moment % 900000 AS late) AS factors
    WHERE NEW.moment <> 9223372036854775807 -- the end of a stretch that is still open
    ON CONFLICT (team_id, moment) DO UPDATE SET count = shifts.count + excluded.count,
        servers = shifts.servers + excluded.servers, servers_late = shifts.servers_late + excluded.servers_late,
        vcpus = shifts.vcpus + excluded.vcpus, vcpus_late = shifts.vcpus_late + excluded.vcpus_late,
        ram_gb = shifts.ram_gb + excluded.ram_gb, ram_gb_late = shifts.ram_gb_late + excluded.ram_gb_late,
        volume_gb = shifts.volume_gb + excluded.volume_gb, volume_gb_late = shifts.volume_gb_late + excluded.volume_gb_late,
        public_ips = shifts.public_ips + excluded.public_ips, public_ips_late = shifts.public_ips_late + excluded.public_ips_late,
        identities = shifts.identities + excluded.identities, identities_late = shifts.identities_late + excluded.identities_late,
        vlans = shifts.vlans + excluded.vlans, vlans_late = shifts.vlans_late + excluded.vlans_late;
    DELETE FROM shifts WHERE NEW.count < 0 AND team_id = NEW.team_id AND moment = NEW.moment - NEW.moment % 900000 AND count = 0;
END;

CREATE TRIGGER stretch_added AFTER INSERT ON stretches FOR EACH ROW
BEGIN
    INSERT INTO shifting SELECT NEW.team_id, moment, 1, sign, NEW.servers, NEW.vcpus, NEW.ram_gb, NEW.volume_gb, NEW.public_ips, NEW.identities, NEW.vlans
    FROM (SELECT NEW.since AS moment, 1 AS sign UNION ALL SELECT NEW.until, -1) AS ends;
END;

-- Only a stretch's ends ever change. One that has not is left alone, as pruning may hold its row.
CREATE TRIGGER stretch_moved AFTER UPDATE ON stretches FOR EACH ROW
BEGIN
    INSERT INTO shifting SELECT NEW.team_id, moment, count, sign, NEW.servers, NEW.vcpus, NEW.ram_gb, NEW.volume_gb, NEW.public_ips, NEW.identities, NEW.vlans
    FROM (SELECT OLD.since AS moment, -1 AS count, 1 AS sign UNION ALL SELECT NEW.since, 1, 1
        UNION ALL SELECT OLD.until, -1, -1 UNION ALL SELECT NEW.until, 1, -1) AS ends
    WHERE sign < 0 OR OLD.since <> NEW.since;
END;

CREATE TRIGGER stretch_pruned AFTER DELETE ON stretches FOR EACH ROW
BEGIN
    INSERT INTO shifting SELECT OLD.team_id, moment, -1, sign, OLD.servers, OLD.vcpus, OLD.ram_gb, OLD.volume_gb, OLD.public_ips, OLD.identities, OLD.vlans
    FROM (SELECT OLD.since AS moment, 1 AS sign UNION ALL SELECT OLD.until, -1) AS ends;
END;
