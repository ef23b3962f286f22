package simcloud

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"
)

const (
	imageTime       = 4 * time.Second
	stepImportImage = "image.import"
	importLock      = "os_glance_import_task"
)

type imageImport struct{ URL, Status, Message string }

// newImage queues a private image.
func (s *state) newImage(project, name string, from inheritance) *image {
	i := &image{
		ID: uuid.NewString(), Name: name, Owner: project, Status: imageQueued, Size: imageSize, Created: s.now,
		MinDisk: from.MinDisk, MinRAM: from.MinRAM, Properties: dict(maps.Clone(from.Properties)),
	}
	s.images.put(i)
	return i
}

func (s *state) activate(i *image) {
	i.Status = imageActive
	s.images.put(i)
}

func (i *image) set(field string, value any) error {
	text, isText := value.(string)
	number, isNumber := value.(float64)
	switch {
	case field == "min_disk" && isNumber:
		i.MinDisk = int(number)
	case field == "min_ram" && isNumber:
		i.MinRAM = int(number)
	case !isText || field == "min_disk" || field == "min_ram":
		return badRequest("Provided object does not match schema 'image': %v is not of the type of %s", value, field)
	case field == "name":
		i.Name = text
	case field == "disk_format":
		i.Format = text
	case field != "visibility" && field != "container_format":
		i.Properties[field] = text
	}
	return nil
}

func (s *state) createImage(c *call) (any, error) {
	var in map[string]any
	if err := json.NewDecoder(c.Body).Decode(&in); err != nil {
		return nil, badRequest("Malformed JSON in request body.")
	}
	i := s.newImage(c.project, "", inheritance{})
	for field, value := range in {
		if err := i.set(field, value); err != nil {
			s.images.delete(i.ID)
			return nil, err
		}
	}
	s.images.put(i)
	return i.view(), nil
}

func (s *state) patchImage(c *call, i *image) (any, error) {
	if c.Header.Get("Content-Type") != "application/openstack-images-v2.1-json-patch" {
		return nil, refuse(http.StatusUnsupportedMediaType, "The request media type %s is not supported by this server.", c.Header.Get("Content-Type"))
	}
	var changes []struct {
		Path  string
		Value any
	}
	if err := json.NewDecoder(c.Body).Decode(&changes); err != nil {
		return nil, badRequest("Request body must be a JSON array of operation objects.")
	}
	patched := *i
	patched.Properties = maps.Clone(i.Properties)
	for _, change := range changes {
		if err := patched.set(strings.TrimPrefix(change.Path, "/"), change.Value); err != nil {
			return nil, err
		}
	}
	s.images.put(&patched)
	return patched.view(), nil
}

func (s *state) deleteImage(_ *call, i *image) (any, error) {
	s.images.delete(i.ID)
	return nil, nil
}

// importImage fetches nothing. It refuses a host under .invalid, as Glance does one that has no address.
func (s *state) importImage(c *call, i *image) (any, error) {
	in, err := decode[struct{ Name, URI string }](c, "method")
	u, badURL := url.Parse(in.URI)
	switch {
	case err != nil:
		return nil, err
	case in.Name != "web-download":
		return nil, badRequest("Unknown import method name '%s'.", in.Name)
	case i.Status != imageQueued:
		return nil, conflict("Image needs to be in 'queued' state to use 'web-download' method")
	case badURL != nil || u.Scheme != "http" && u.Scheme != "https" || strings.HasSuffix(u.Hostname(), ".invalid"):
		return nil, badRequest("URI for web-download does not pass filtering: %s", in.URI)
	}
	i.Status, i.Import, i.Properties[importLock] = "importing", &imageImport{URL: in.URI, Status: "processing"}, uuid.NewString()
	s.images.put(i)
	s.after(imageTime, stepImportImage, i.ID)
	return nil, nil
}

// finishImport fails for a URL that holds "missing". Only the task tells of that.
func (s *state) finishImport(i *image) {
	i.Status, i.Import.Status = imageActive, "success"
	if strings.Contains(i.Import.URL, "missing") {
		i.Status, i.Import.Status, i.Import.Message = imageQueued, "failure", "Task failed due to Internal Error"
	}
	delete(i.Properties, importLock)
	s.images.put(i)
}

func listImageTasks(_ *call, i *image) (any, error) {
	tasks := []object{}
	if i.Import != nil {
		tasks = append(tasks, object{"type": "api_image_import", "image_id": i.ID, "status": i.Import.Status, "message": i.Import.Message})
	}
	return object{"tasks": tasks}, nil
}
