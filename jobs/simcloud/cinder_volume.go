package simcloud

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	volumeCreating  = "creating"
	volumeAvailable = "available"
	volumeReserved  = "reserved"
	volumeInUse     = "in-use"
	volumeDetaching = "detaching"
	volumeExtending = "extending"
	volumeDeleting  = "deleting"
)

type volume struct {
	ID, Project, User string
	Name, Description string
	Size              int
	NewSize           int // while it is being extended
	Zone, Image       string
	Snapshot, Upload  string      `json:",omitempty"` // what it came from, and the image that it is being copied to
	Inherited         inheritance `json:",omitzero"`
	Metadata          map[string]string
	Status            string
	Attachment        *attachment
	Created, Updated  time.Time
}

func (v *volume) key() string    { return v.ID }
func (v *volume) bootable() bool { return v.Image != "" && v.Status != volumeCreating }

func (v *volume) charge() (string, amounts) {
	return v.Project, amounts{volumes: 1, gigabytes: max(v.Size, v.NewSize)}
}

func (v *volume) terms() []term {
	var terms []term
	for name, value := range v.Metadata {
		terms = append(terms, term{"metadata." + name, value})
	}
	if v.Attachment != nil {
		terms = append(terms, term{"server", v.Attachment.Server})
	}
	return terms
}

func volumeSummary(c *call, v *volume) object {
	path := "/" + v.Project + "/volumes/" + v.ID
	return object{"id": v.ID, "name": nullable(v.Name), "links": []object{link("self", c.base+"/v3"+path), link("bookmark", c.base+path)}}
}

func volumeView(c *call, v *volume) object {
	view := object{
		"id": v.ID, "name": nullable(v.Name), "description": nullable(v.Description), "links": volumeSummary(c, v)["links"],
		"status": v.Status, "size": v.Size, "availability_zone": v.Zone, "volume_type": defaultVolumeType.Name,
		"metadata": dict(v.Metadata), "bootable": strconv.FormatBool(v.bootable()), "attachments": []object{},
		"user_id": v.User, "os-vol-tenant-attr:tenant_id": v.Project,
		"created_at": stamp(v.Created, micros), "updated_at": stamp(v.Updated, micros),
		"encrypted": false, "multiattach": false,
		"snapshot_id": nullable(v.Snapshot), "source_volid": nil, "replication_status": nil, "consistencygroup_id": nil,
	}
	if a := v.Attachment; a != nil && !a.Completed.IsZero() {
		view["attachments"] = []object{{
			"id": v.ID, "volume_id": v.ID, "attachment_id": a.ID, "server_id": a.Server,
			"device": a.Device, "host_name": nil, "attached_at": stamp(a.Completed, micros),
		}}
	}
	if v.bootable() {
		view["volume_image_metadata"] = object{"image_id": v.Image, "image_name": v.Inherited.Name}
	}
	return view
}

func (s *state) volume(c *call, id string) (*volume, error) {
	v, ok := s.volumes.get(id)
	if !ok || !c.reaches(v.Project) {
		return nil, notFound("Volume %s could not be found.", id)
	}
	return v, nil
}

func (s *state) showVolume(c *call) (any, error) {
	v, err := s.volume(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return object{"volume": volumeView(c, v)}, nil
}

func (s *state) listVolumes(view func(*call, *volume) object) handler {
	return func(c *call) (any, error) {
		metadata, err := metadataFilter(c)
		if err != nil {
			return nil, err
		}
		listed := c.listedProjects()
		rows := slices.DeleteFunc(s.volumesWith(metadata), func(v *volume) bool {
			return !listed(v.Project) || c.differs("name", v.Name) || c.differs("status", v.Status) || c.differs("availability_zone", v.Zone)
		})
		return pager[*volume]{
			size: maxPage, max: maxPage,
			order:  func(a, b *volume) int { return cmp.Or(b.Created.Compare(a.Created), byKey(b, a)) },
			marker: func(id string) (*volume, error) { return s.volume(c, id) },
		}.answer(c, "volumes", rows, func(v *volume) object { return view(c, v) })
	}
}

// volumesWith returns the volumes that have all the given metadata.
func (s *state) volumesWith(metadata map[string]string) []*volume {
	if len(metadata) == 0 {
		return s.volumes.all()
	}
	var rows []*volume
	first := true
	for name, value := range metadata {
		if first {
			rows, first = s.volumes.where("metadata."+name, value), false
		}
		rows = slices.DeleteFunc(rows, func(v *volume) bool { return v.Metadata[name] != value })
	}
	return rows
}

// metadataFilter reads a Python dict, whose strings take either kind of quote.
func metadataFilter(c *call) (metadata map[string]string, err error) {
	if filter := c.query.Get("metadata"); filter != "" && json.Unmarshal([]byte(strings.ReplaceAll(filter, "'", `"`)), &metadata) != nil {
		return nil, badRequest("Invalid input received: the metadata filter is not a dict.")
	}
	return metadata, nil
}
