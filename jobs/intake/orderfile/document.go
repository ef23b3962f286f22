package orderfile

import (
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// orderReader gathers the documents of a file into one order.
type orderReader struct {
	decoder
	items []intake.Item
	// settings is nil until a document has been read.
	settings *settings
	// heading is the settings of a first document that has nothing else. They hold for the rest.
	heading settings
	// listed is whether any document has a list of resources, if only an empty one.
	listed bool
}

func (r *orderReader) document(n *node) error {
	stated := r.heading
	var resources []*node
	switch {
	case n.shape == scalar:
		return unreadable(n.line, "must be a request, a list of resources or one resource, not %v", n.shape)
	case n.shape == list:
		resources = r.itemsOf(n, "resources")
	case !n.has("resources") && n.has("kind", "name", "spec"):
		r.takeOut(n, fieldsOf(&stated))
		resources = []*node{n}
	default:
		resources = r.request(n, &stated)
	}
	r.settle(stated)
	r.listed = r.listed || n.shape == list || n.has("resources")
	if len(r.items)+len(resources) > intake.MaxItems {
		return models.Errorf(models.CodeTooLarge, "The request has more than %d resources, which is the most. Split it.", intake.MaxItems)
	}
	for _, resource := range resources {
		r.resource(resource)
	}
	return nil
}

// request reads a document that is a whole request, and returns its resources.
func (r *orderReader) request(n *node, stated *settings) []*node {
	var listed struct {
		Resources *node `json:"resources"`
	}
	// As in a Compose file, keys that start with x- are a place to keep anchors.
	n.fields = slices.DeleteFunc(n.fields, func(f field) bool { return strings.HasPrefix(f.key, "x-") })
	r.fill(n, "", fieldsOf(stated, &listed))
	if r.settings == nil && !n.has("resources") {
		r.heading = *stated
	}
	if listed.Resources == nil {
		return nil
	}
	return r.itemsOf(listed.Resources, "resources")
}

// lone reads a document that is the named resource.
func (r *orderReader) lone(n *node, name string) {
	var stated settings
	r.takeOut(n, fieldsOf(&stated.Options))
	r.settle(stated)
	item := r.resource(n)
	if item.Name != "" && item.Name != name {
		r.faults.Add(itemLocation(0)+".name", "differs from the name in the address, %q; a resource cannot be renamed", infra.Clip(name))
	}
	item.Name = name
}

// takeOut reads the request's settings from among a resource's fields, and leaves the rest.
func (r *orderReader) takeOut(n *node, known targets) {
	taken := &node{shape: mapping}
	n.fields = slices.DeleteFunc(n.fields, func(f field) bool {
		_, ok := known[f.key]
		if ok {
			taken.fields = append(taken.fields, f)
		}
		return ok
	})
	r.fill(taken, "", known)
}
