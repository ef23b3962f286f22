package orderfile

import (
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// orderReader gathers the documents of a file into one order.
type orderReader struct {
	datafile.Decoder
	batch datafile.Batch
	items []intake.Item
	// settings is nil until a document has been read.
	settings *settings
	// heading is the settings of a first document that has nothing else. They hold for the rest of its file.
	heading settings
	first   bool
	// listed is whether any document has a list of resources, if only an empty one.
	listed  bool
	imposed Imposed
}

func (r *orderReader) document(n *datafile.Node) error {
	stated := r.heading
	var resources []*datafile.Node
	switch {
	case n.Shape == datafile.Scalar:
		return datafile.Unreadable(n.Line, "must be a request, a list of resources or one resource, not %v", n.Shape)
	case n.Shape == datafile.List:
		resources = r.ItemsOf(n, "resources")
	case !n.Has("resources") && n.Has("kind", "name", "spec"):
		r.takeOut(n, datafile.FieldsOf(&stated))
		resources = []*datafile.Node{n}
	default:
		resources = r.request(n, &stated)
	}
	r.settle(stated)
	r.listed = r.listed || n.Shape == datafile.List || n.Has("resources")
	if len(r.items)+len(resources) > intake.MaxItems {
		return models.Errorf(models.CodeTooLarge, "The request has more than %d resources, which is the most. Split it.", intake.MaxItems)
	}
	for _, resource := range resources {
		r.resource(resource)
	}
	return nil
}

// request reads a document that is a whole request, and returns its resources.
func (r *orderReader) request(n *datafile.Node, stated *settings) []*datafile.Node {
	var listed struct {
		Resources *datafile.Node `json:"resources"`
	}
	// As in a Compose file, keys that start with x- are a place to keep anchors.
	n.Fields = slices.DeleteFunc(n.Fields, func(f datafile.Field) bool { return strings.HasPrefix(f.Key, "x-") })
	r.Fill(n, "", datafile.FieldsOf(stated, &listed))
	if r.first && !n.Has("resources") {
		r.heading = *stated
	}
	if listed.Resources == nil {
		return nil
	}
	return r.ItemsOf(listed.Resources, "resources")
}

// lone reads a document that is the named resource.
func (r *orderReader) lone(n *datafile.Node, name string) {
	var stated settings
	r.takeOut(n, datafile.FieldsOf(&stated.Options))
	r.settle(stated)
	item := r.resource(n)
	if item.Name != "" && item.Name != name {
		r.Faults.Add(itemLocation(0)+".name", "differs from the name in the address, %q; a resource cannot be renamed", infra.Clip(name))
	}
	if item.Count != 0 {
		r.Faults.Add(itemLocation(0)+".count", "does not go with the address of one resource; send it to the team's requests")
	}
	item.Name = name
}

// takeOut reads the request's settings from among a resource's fields, and leaves the rest.
func (r *orderReader) takeOut(n *datafile.Node, known datafile.Targets) {
	taken := &datafile.Node{Shape: datafile.Mapping}
	n.Fields = slices.DeleteFunc(n.Fields, func(f datafile.Field) bool {
		_, ok := known[f.Key]
		if ok {
			taken.Fields = append(taken.Fields, f)
		}
		return ok
	})
	r.Fill(taken, "", known)
}
