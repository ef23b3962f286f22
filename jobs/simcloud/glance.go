package simcloud

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"
)

const (
	imageQueued = "queued"
	imageActive = "active"
	imageSize   = 400 << 20
)

type image struct {
	ID, Name, Owner, Status string
	Format                  string
	Size                    int64
	MinDisk, MinRAM         int
	Properties              map[string]string
	// Import is its web-download, if it has had one.
	Import *imageImport `json:",omitempty"`
	// Shelves is the server whose disk it is, while that is shelved.
	Shelves string
	Created time.Time
}

func (i *image) key() string               { return i.ID }
func (i *image) charge() (string, amounts) { return i.Owner, amounts{} }
func (i *image) terms() []term             { return []term{{"shelves", i.Shelves}} }
func (i *image) public() bool              { return i.Owner == operatorProject.ID }

func publicImage(name, distro, version string) *image {
	return &image{
		ID: seedID(name), Name: name, Owner: operatorProject.ID, Status: imageActive, Format: "raw", Size: imageSize,
		Properties: map[string]string{"os_distro": distro, "os_version": version}, Created: seededAt,
	}
}

func (i *image) view() object {
	view := object{
		"id": i.ID, "name": i.Name, "status": i.Status, "visibility": "private", "owner": i.Owner,
		"os_hidden": false, "protected": false, "tags": []string{},
		"disk_format": nullable(i.Format), "container_format": "bare", "size": nil, "virtual_size": nil,
		"checksum": nil, "os_hash_algo": nil, "os_hash_value": nil, "min_ram": i.MinRAM, "min_disk": i.MinDisk,
		"created_at": stamp(i.Created, secondsZ), "updated_at": stamp(i.Created, secondsZ),
		"self": "/v2/images/" + i.ID, "file": "/v2/images/" + i.ID + "/file", "schema": "/v2/schemas/image",
	}
	if i.public() {
		view["visibility"] = "public"
	}
	if i.Status == imageActive {
		view["size"], view["virtual_size"], view["checksum"] = i.Size, i.Size, hexID(i.ID)
	}
	for name, value := range i.Properties {
		view[name] = value
	}
	return view
}

func (s *state) glance() *service {
	return &service{
		name: Image, project: "glance", kind: "image", regions: []string{regionOne},
		explain: webobError,
		public: []route{{"GET /", http.StatusMultipleChoices, func(c *call) (any, error) {
			return object{"versions": []object{{"id": "v2.15", "status": "CURRENT", "links": []object{link("self", c.base+"/v2/")}}}}, nil
		}}},
		routes: []route{
			{"GET /v2/images", http.StatusOK, s.listImages},
			{"POST /v2/images", http.StatusCreated, s.createImage},
			{"GET /v2/images/{id}", http.StatusOK, s.onImage(false, func(_ *call, i *image) (any, error) { return i.view(), nil })},
			{"PATCH /v2/images/{id}", http.StatusOK, s.onImage(true, s.patchImage)},
			{"DELETE /v2/images/{id}", http.StatusNoContent, s.onImage(true, s.deleteImage)},
			{"POST /v2/images/{id}/import", http.StatusAccepted, s.onImage(true, s.importImage)},
			{"GET /v2/images/{id}/tasks", http.StatusOK, s.onImage(false, listImageTasks)},
		},
		steps: steps{stepImportImage: on(s.images, s.finishImport)},
	}
}

func (s *state) listImages(c *call) (any, error) {
	page, full, err := pager[*image]{
		size: 25, max: maxPage,
		order: func(a, b *image) int { return cmp.Or(b.Created.Compare(a.Created), byKey(a, b)) },
		marker: func(id string) (*image, error) {
			if i, ok := s.image(c, id); ok {
				return i, nil
			}
			return nil, badRequest("No image found with ID %s", id)
		},
		keep: func(i *image) bool {
			view := i.view()
			for _, field := range []string{"id", "name", "status", "visibility", "owner", "os_distro"} {
				if want := c.query.Get(field); want != "" && want != "all" && want != fmt.Sprint(view[field]) {
					return false
				}
			}
			return i.public() || c.reaches(i.Owner)
		},
	}.page(c, slices.Concat(publicImages, s.images.all()))
	if err != nil {
		return nil, err
	}
	body := object{"images": mapped(page, (*image).view), "first": "/v2/images", "schema": "/v2/schemas/images"}
	if full {
		// Glance's links are relative to its endpoint, not to the host.
		body["next"] = "/v2/images" + c.queryAfter(page[len(page)-1])
	}
	return body, nil
}

// image returns one that the caller can see.
func (s *state) image(c *call, id string) (*image, bool) {
	if i, ok := find(publicImages, id); ok {
		return i, true
	}
	i, ok := s.images.get(id)
	return i, ok && c.reaches(i.Owner)
}

func (s *state) onImage(changes bool, handle func(*call, *image) (any, error)) handler {
	return func(c *call) (any, error) {
		switch i, ok := s.image(c, c.PathValue("id")); {
		case !ok:
			return nil, notFound("No image found with ID %s", c.PathValue("id"))
		case changes && i.public():
			return nil, forbidden("You are not permitted to modify this image.")
		default:
			return handle(c, i)
		}
	}
}

// An inheritance is what a server or a volume keeps of its image, and hands on to the images that are made of it.
type inheritance struct {
	Name            string            `json:",omitempty"`
	MinDisk, MinRAM int               `json:",omitempty"`
	Properties      map[string]string `json:",omitempty"`
}

func (i *image) bequest() inheritance {
	return inheritance{i.Name, i.MinDisk, i.MinRAM, maps.Clone(i.Properties)}
}

func (i *image) minDiskGB() int { return max(i.MinDisk, int((i.Size+1<<30-1)>>30)) }
