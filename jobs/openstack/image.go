package openstack

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// privateKey is the property that keeps an image from other teams even if it is renamed, and those copies too.
const privateKey = "slipway_private"

// imageDriver is for an image that a service fills. Glance tells the rest.
//
// An image carries its marker in its name. Its properties would not do: Nova and Cinder copy them to
// every image of what was made from it, such as a shelved server's only disk, which would pass for a twin.
func imageDriver(service infra.Service, create func(context.Context, *Region, Object) (infra.Seen, error)) driver {
	return driver{service: service, watcher: infra.Images, create: create, find: findImage, read: readImage, delete: deleteImage}
}

type glanceImage struct {
	ID, Name, Status, Owner string
	Size                    int64
	VirtualSize             int64  `json:"virtual_size"`
	DiskFormat              string `json:"disk_format"`
	MinDisk                 int    `json:"min_disk"`
	MinRAM                  int    `json:"min_ram"`
	Distro                  string `json:"os_distro"`
	User                    string `json:"os_admin_user"`
	Instance                string `json:"instance_uuid"`
	Private                 string `json:"slipway_private"`
	ImportTask              string `json:"os_glance_import_task"`
}

func (i glanceImage) minDiskGB() int {
	const gib = 1 << 30
	return max(i.MinDisk, int((max(i.Size, i.VirtualSize)+gib-1)/gib))
}

func (i glanceImage) marker() string {
	_, marker, _ := infra.CutMarker(i.Name)
	return marker
}

// isPrivate reports whether it is some team's, or the disk of a shelved server.
func (i glanceImage) isPrivate() bool {
	return i.Private != "" || infra.IsWholeMarker(i.marker()) || i.Instance != "" && strings.HasSuffix(i.Name, "-shelved")
}

func (i glanceImage) seen(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	seen := infra.Seen{ID: i.ID, Facts: infra.Facts{SizeGB: i.minDiskGB(), MinRAMMB: i.MinRAM}}
	switch i.Status {
	case "active":
		seen.Phase = infra.Ready
	case "deleted", "pending_delete":
		seen.Phase = infra.Gone
	case "killed", "deactivated":
		seen.Phase, seen.Fault = infra.Broken, "its status is "+i.Status
	}
	if p := paramsOf[infra.FetchedImage](o); p != nil {
		return i.seenFetched(ctx, r, p, seen)
	}
	return seen, nil
}

func getImage(ctx context.Context, r *Region, id string) (image glanceImage, err error) {
	err = r.call(ctx, infra.Images, http.MethodGet, "images/"+id, nil, &image)
	return image, err
}

func listImages(ctx context.Context, r *Region, query url.Values) ([]glanceImage, error) {
	query.Set("limit", "200") // Glance's own page holds 25.
	return list[glanceImage](ctx, r, infra.Images, "images", "images", query)
}

func (b *reading) images(ctx context.Context) (map[string]glanceImage, error) {
	return listAt(b, "images", func(i glanceImage) string { return i.ID }, func() ([]glanceImage, error) {
		return listImages(ctx, b.Region, url.Values{"owner": {b.ProjectID}})
	})
}

func readImage(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
	index, err := b.images(ctx)
	image, listed := index[o.ID]
	if !listed && err == nil {
		image, err = getImage(ctx, b.Region, o.ID)
	}
	if err != nil {
		return infra.Seen{}, err
	}
	return image.seen(ctx, b.Region, o)
}

func findImage(ctx context.Context, r *Region, o Object) (found []infra.Seen, err error) {
	listed, err := listImages(ctx, r, url.Values{"name": {o.markedName()}})
	for _, image := range slices.Backward(listed) { // oldest first
		if image.marker() != o.Marker || image.Owner != r.ProjectID {
			continue
		}
		seen, err := image.seen(ctx, r, o)
		if err != nil {
			return nil, err
		}
		found = append(found, seen)
	}
	return found, err
}

// markedImages lists those of every type, as nothing tells how one was filled.
func markedImages(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	index, err := b.images(ctx)
	for _, image := range index {
		if name, marker, found := infra.CutMarker(image.Name); found && image.Owner == b.ProjectID {
			marked = append(marked, infra.Marked{ID: image.ID, Name: name, Marker: marker})
		}
	}
	return marked, err
}

func deleteImage(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	return gone, r.call(ctx, infra.Images, http.MethodDelete, "images/"+o.ID, nil, nil)
}

// imageFor returns the ID of the image that an object is filled from: the team's, or else the cloud's of that name.
func imageFor(o Object, name string) (string, error) {
	if o.Origin != "" {
		return peerID(o, o.Origin)
	}
	image, err := lookUp(o, infra.Images, (*infra.Inventory).Image, name)
	return image.ID, err
}

// peerID refuses a peer that the object is filled from, and that was deleted before it was made.
func peerID(o Object, ref infra.Ref) (string, error) {
	if id := o.Peers[ref].ID; id != "" {
		return id, nil
	}
	return "", &Error{Class: Refused, Message: cmp.Or(ref.Resource(), "its source") + " is gone", Advice: "Delete this, or make it from something that the team has."}
}
