package simcloud

import (
	"cmp"
	"net/http"
)

// An lbCollection is the REST interface of one Octavia type. Its functions check and build, and store
// nothing but a new row's children and links, so that a refusal changes nothing.
type lbCollection[T lbRow] struct {
	state             *state
	table             *table[T]
	path, noun, title string
	filters           []string // beside those that all types have

	within func(*call) (func(T) bool, error) // narrows the rows to the parent that the path names, if it does
	view   func(T) object
	create func(*call) (T, error)
	update func(*call, T) (T, error) // returns a changed copy
	remove func(*call, T) error      // may refuse; nil if all that counts is that the balancer is at rest
}

func (k lbCollection[T]) routes() []route {
	return []route{
		{"POST " + k.path, http.StatusCreated, k.post},
		{"GET " + k.path, http.StatusOK, k.list},
		{"GET " + k.path + "/{id}", http.StatusOK, k.show},
		{"PUT " + k.path + "/{id}", http.StatusOK, k.put},
		{"DELETE " + k.path + "/{id}", http.StatusNoContent, k.delete},
	}
}

func (k lbCollection[T]) scope(c *call) (func(T) bool, error) {
	if k.within == nil {
		return func(T) bool { return true }, nil
	}
	return k.within(c)
}

// find refuses another project's row with 403: Octavia doesn't hide that it exists.
func (k lbCollection[T]) find(c *call, id string) (T, error) {
	r, ok := k.table.get(id)
	inScope, err := k.scope(c)
	switch {
	case err != nil:
		return r, err
	case !ok || !inScope(r):
		return r, notFound("%s %s not found.", k.title, id)
	case !c.reaches(r.part().Project):
		return r, errPolicy
	}
	return r, nil
}

func (k lbCollection[T]) post(c *call) (any, error) {
	r, err := k.create(c)
	if err != nil {
		return nil, err
	}
	return k.begin(r, pendingCreate), nil
}

func (k lbCollection[T]) show(c *call) (any, error) {
	r, err := k.find(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return object{k.noun: selectFields(c, k.view(r))}, nil
}

func (k lbCollection[T]) put(c *call) (any, error) {
	r, err := k.find(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	changed, err := k.update(c, r)
	if err := cmp.Or(err, k.state.mutable(r.part())); err != nil {
		return nil, err
	}
	return k.begin(changed, pendingUpdate), nil
}

func (k lbCollection[T]) delete(c *call) (any, error) {
	r, err := k.find(c, c.PathValue("id"))
	switch {
	case err != nil:
	case k.remove != nil:
		err = k.remove(c, r)
	default:
		err = k.state.mutable(r.part())
	}
	if err == nil {
		k.begin(r, pendingDelete)
	}
	return nil, err
}

func (k lbCollection[T]) begin(r T, status string) object {
	p := r.part()
	if p.Status = status; status != pendingCreate {
		p.Updated = k.state.now
	}
	k.table.put(r)
	k.state.reload(p)
	return object{k.noun: k.view(r)}
}
