package simcloud

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"
)

const (
	stepCreateSnapshot = "snapshot.create"
	stepDeleteSnapshot = "snapshot.delete"
)

type snapshot struct {
	ID, Project, Name, Status string
	// Of is its volume, as that was.
	Of       volume
	Metadata map[string]string
	Created  time.Time
}

func (n *snapshot) key() string   { return n.ID }
func (n *snapshot) terms() []term { return []term{{"volume", n.Of.ID}} }

func (n *snapshot) charge() (string, amounts) {
	return n.Project, amounts{snapshots: 1, gigabytes: n.Of.Size}
}

func (n *snapshot) view() object {
	return object{
		"id": n.ID, "name": nullable(n.Name), "description": nil, "status": n.Status, "size": n.Of.Size, "volume_id": n.Of.ID,
		"metadata": dict(n.Metadata), "created_at": stamp(n.Created, micros), "os-extended-snapshot-attributes:project_id": n.Project,
	}
}

func (s *state) snapshot(c *call, id string) (*snapshot, error) {
	n, ok := s.snapshots.get(id)
	if !ok || !c.reaches(n.Project) {
		return nil, notFound("Snapshot %s could not be found.", id)
	}
	return n, nil
}

func (s *state) showSnapshot(c *call) (any, error) {
	n, err := s.snapshot(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return object{"snapshot": n.view()}, nil
}

func (s *state) listSnapshots(c *call) (any, error) {
	metadata, err := metadataFilter(c)
	if err != nil {
		return nil, err
	}
	listed := c.listedProjects()
	rows := slices.DeleteFunc(s.snapshots.all(), func(n *snapshot) bool {
		for name, value := range metadata {
			if n.Metadata[name] != value {
				return true
			}
		}
		return !listed(n.Project) || c.differs("volume_id", n.Of.ID)
	})
	return pager[*snapshot]{
		size: maxPage, max: maxPage,
		order:  func(a, b *snapshot) int { return cmp.Or(b.Created.Compare(a.Created), byKey(b, a)) },
		marker: func(id string) (*snapshot, error) { return s.snapshot(c, id) },
	}.answer(c, "snapshots", rows, (*snapshot).view)
}

func (s *state) createSnapshot(c *call) (any, error) {
	in, err := decode[struct {
		Name, Description string
		Volume            string `json:"volume_id"`
		Force             bool
		Metadata          map[string]string
	}](c, "snapshot")
	if err != nil {
		return nil, err
	}
	v, err := s.volume(c, in.Volume)
	switch {
	case err != nil:
		return nil, err
	case v.Status != volumeAvailable && (v.Status != volumeInUse || !in.Force):
		return nil, badRequest("Invalid volume: Volume %s status must be available, but current status is: %s.", v.ID, v.Status)
	case s.exceeds(v.Project, snapshots, 1):
		return nil, refuse(http.StatusRequestEntityTooLarge, "SnapshotLimitExceeded: Maximum number of snapshots allowed (%d) exceeded", s.limit(v.Project, snapshots))
	}
	if err := s.checkVolumeQuota(v.Project, 0, v.Size); err != nil {
		return nil, err
	}
	n := &snapshot{
		ID: uuid.NewString(), Project: v.Project, Name: in.Name, Status: volumeCreating, Metadata: in.Metadata, Created: s.now,
		Of: volume{ID: v.ID, Size: v.Size, Zone: v.Zone, Image: v.Image, Inherited: v.Inherited},
	}
	s.snapshots.put(n)
	s.after(volumeTime, stepCreateSnapshot, n.ID)
	return object{"snapshot": n.view()}, nil
}

func (s *state) setSnapshotStatus(n *snapshot, status string) {
	n.Status = status
	s.snapshots.put(n)
}

func (s *state) deleteSnapshot(c *call) (any, error) {
	n, err := s.snapshot(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	if n.Status != volumeAvailable {
		return nil, badRequest("Invalid snapshot: Snapshot status must be available or error and must not be part of a group.")
	}
	s.setSnapshotStatus(n, volumeDeleting)
	s.after(destroyTime, stepDeleteSnapshot, n.ID)
	return nil, nil
}
