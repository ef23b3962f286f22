package simcloud

import (
	"net/http"
	"strings"
)

type neutronRow interface {
	row
	attributes() *standard
}

// A collection is the REST interface of one Neutron type, named after its table.
type collection[T neutronRow] struct {
	state   *state
	table   *table[T]
	missing refusal  // its message is a format, of the ID
	indexed []string // filters that the rows' terms answer, beside id and description
	filters []string // other filters, beside the standard ones

	adminOnly []string // fields that nobody else is shown, though anybody may filter by them

	shared func(T) bool   // whether other projects see a row; nil if they never do
	host   func(T) string // a second project that sees a row; nil if there is none
	view   func(T) object
	create func(*call) (T, error)
	update func(*call, T) error // nil if rows never change
	remove func(T) error

	beforeList func(*call)
	mayRemove  func(*call, T) error // nil if whoever owns a row may
}

func (k collection[T]) routes() []route {
	path := "/v2.0/" + strings.ReplaceAll(k.table.name, "_", "-") + "s"
	routes := []route{
		{"POST " + path, http.StatusCreated, k.post},
		{"GET " + path, http.StatusOK, k.list},
		{"GET " + path + "/{id}", http.StatusOK, k.show},
		{"DELETE " + path + "/{id}", http.StatusNoContent, k.delete},
	}
	if k.update != nil {
		routes = append(routes, route{"PUT " + path + "/{id}", http.StatusOK, k.put})
	}
	return routes
}

func (k collection[T]) visible(c *call, r T) bool {
	return c.reaches(r.attributes().Project) || k.shared != nil && k.shared(r) || k.host != nil && c.reaches(k.host(r))
}

// shown is a row as the caller may see it.
func (k collection[T]) shown(c *call, r T) object {
	view := k.view(r)
	if !c.admin {
		for _, field := range k.adminOnly {
			delete(view, field)
		}
	}
	return view
}

// find returns a row that the caller can see.
func (k collection[T]) find(c *call, id string) (T, error) {
	r, ok := k.table.get(id)
	if !ok || !k.visible(c, r) {
		return r, notFound(k.missing.message, id).as(k.missing.kind)
	}
	return r, nil
}

// own returns a row that the caller may change.
func (k collection[T]) own(c *call, id, action string) (T, error) {
	r, err := k.find(c, id)
	if err == nil && !c.reaches(r.attributes().Project) {
		err = disallowed(action + "_" + k.table.name)
	}
	return r, err
}

func (k collection[T]) post(c *call) (any, error) {
	r, err := k.create(c)
	if err != nil {
		return nil, err
	}
	k.table.put(r)
	return object{k.table.name: k.shown(c, r)}, nil
}

func (k collection[T]) show(c *call) (any, error) {
	r, err := k.find(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return object{k.table.name: selectFields(c, k.shown(c, r))}, nil
}

func (k collection[T]) put(c *call) (any, error) {
	r, err := k.own(c, c.PathValue("id"), "update")
	if err != nil {
		return nil, err
	}
	if err := k.update(c, r); err != nil {
		return nil, err
	}
	k.revise(r)
	return object{k.table.name: k.shown(c, r)}, nil
}

// revise saves a row that has changed.
func (k collection[T]) revise(r T) {
	a := r.attributes()
	a.Updated = k.state.now
	a.Revision++
	k.table.put(r)
}

func (k collection[T]) delete(c *call) (any, error) {
	r, err := k.own(c, c.PathValue("id"), "delete")
	if err != nil {
		return nil, err
	}
	if k.mayRemove != nil {
		if err := k.mayRemove(c, r); err != nil {
			return nil, err
		}
	}
	return nil, k.remove(r)
}
