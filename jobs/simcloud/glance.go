package simcloud

import (
	"fmt"
	"net/http"
	"slices"
)

type image struct{ ID, Name, Distro, Version string }

func (i *image) key() string { return i.ID }

func (i *image) view() object {
	const size = 400 << 20
	return object{
		"id": i.ID, "name": i.Name, "status": "active", "visibility": "public", "owner": operatorProject.ID,
		"os_distro": i.Distro, "os_version": i.Version, "os_hidden": false, "protected": false, "tags": []string{},
		"disk_format": "raw", "container_format": "bare", "size": size, "virtual_size": size,
		"checksum": hexID(i.ID), "os_hash_algo": nil, "os_hash_value": nil, "min_ram": 0, "min_disk": 0,
		"created_at": stamp(seededAt, secondsZ), "updated_at": stamp(seededAt, secondsZ),
		"self": "/v2/images/" + i.ID, "file": "/v2/images/" + i.ID + "/file", "schema": "/v2/schemas/image",
	}
}

func (s *state) glance() *service {
	return &service{
		name: Image, project: "glance", kind: "image", regions: []string{regionOne},
		explain: webobError,
		public: []route{{"GET /", http.StatusMultipleChoices, func(c *call) (any, error) {
			return object{"versions": []object{{"id": "v2.15", "status": "CURRENT", "links": []object{link("self", c.base+"/v2/")}}}}, nil
		}}},
		routes: []route{
			{"GET /v2/images", http.StatusOK, listImages},
			{"GET /v2/images/{id}", http.StatusOK, showImage},
		},
	}
}

func listImages(c *call) (any, error) {
	page, full, err := pager[*image]{
		size: 25, max: maxPage, order: byKey[*image],
		marker: func(id string) (*image, error) { return findImage(id, http.StatusBadRequest) },
		keep: func(i *image) bool {
			view := i.view()
			for _, field := range []string{"id", "name", "status", "visibility", "owner", "os_distro"} {
				if want := c.query.Get(field); want != "" && want != "all" && want != fmt.Sprint(view[field]) {
					return false
				}
			}
			return true
		},
	}.page(c, slices.Clone(images))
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

func showImage(c *call) (any, error) {
	i, err := findImage(c.PathValue("id"), http.StatusNotFound)
	if err != nil {
		return nil, err
	}
	return i.view(), nil
}

func findImage(id string, missing int) (*image, error) {
	i, ok := find(images, id)
	if !ok {
		return nil, refuse(missing, "No image found with ID %s", id)
	}
	return i, nil
}
