package simcloud

import (
	"maps"
	"regexp"
	"slices"
)

var metadataKey = regexp.MustCompile(`^[a-zA-Z0-9-_:. ]{1,255}$`)

// onMetadata guards a call to a server's metadata, which can change only while the server is at rest.
func (s *state) onMetadata(changes bool, handle func(*call, *server) (any, error)) handler {
	return func(c *call) (any, error) {
		v, err := s.server(c)
		if err != nil {
			return nil, err
		}
		if key := c.PathValue("key"); key != "" {
			if _, ok := v.Metadata[key]; !ok {
				return nil, notFound("Metadata item was not found")
			}
		}
		if !changes {
			return handle(c, v)
		}
		if !slices.Contains([]string{serverActive, serverStopped, serverPaused, serverSuspended}, v.Status) || v.Task != "" {
			return nil, conflict("Cannot 'update metadata' instance %s while it is in status %s", v.ID, v.Status)
		}
		defer s.servers.put(v)
		v.Updated = s.now
		return handle(c, v)
	}
}

func listMetadata(_ *call, v *server) (any, error) { return object{"metadata": dict(v.Metadata)}, nil }

func showMetadatum(c *call, v *server) (any, error) {
	return object{"meta": object{c.PathValue("key"): v.Metadata[c.PathValue("key")]}}, nil
}

func (s *state) mergeMetadata(c *call, v *server) (any, error) {
	const maxValue = 255
	in, err := decode[map[string]string](c, "metadata")
	if err != nil {
		return nil, err
	}
	merged := map[string]string{}
	maps.Copy(merged, v.Metadata)
	for key, value := range in {
		if merged[key] = value; !metadataKey.MatchString(key) || len(value) > maxValue {
			return nil, badRequest("Invalid input for field/attribute metadata. Value: %s.", key)
		}
	}
	if most := s.limit(v.Project, resource{Compute, "metadata_items"}); most >= 0 && len(merged) > most {
		return nil, forbidden("Maximum number of metadata items exceeds %d", most)
	}
	v.Metadata = merged
	return listMetadata(c, v)
}

func deleteMetadatum(c *call, v *server) (any, error) {
	delete(v.Metadata, c.PathValue("key"))
	return nil, nil
}
