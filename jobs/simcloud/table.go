package simcloud

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A row is a pointer to a struct whose exported fields are saved.
type row interface{ key() string }

// An indexed row can be found by its terms, so that no write has to scan a table.
type indexed interface{ terms() []term }

// A charged row counts against its project's quota.
type charged interface {
	charge() (project string, used amounts)
}

// A term says that a row's field has a value.
type term struct{ field, value string }

// A table holds the rows of one type. Whoever changes a row puts it again.
type table[T row] struct {
	name    string
	store   *store
	entries map[string]entry[T]
	index   map[term]map[string]T
}

// An entry remembers what a row added to the index and the usage, since the row changes in place.
type entry[T row] struct {
	row     T
	terms   []term
	project string
	used    amounts
}

func newTable[T row](s *store, name string) *table[T] {
	t := &table[T]{name: name, store: s, entries: map[string]entry[T]{}, index: map[term]map[string]T{}}
	s.tables[name] = t
	return t
}

func (t *table[T]) get(id string) (T, bool) {
	e, ok := t.entries[id]
	return e.row, ok
}

func (t *table[T]) has(id string) bool {
	_, ok := t.entries[id]
	return ok
}

// all returns every row, in no order.
func (t *table[T]) all() []T {
	rows := make([]T, 0, len(t.entries))
	for _, e := range t.entries {
		rows = append(rows, e.row)
	}
	return rows
}

// sorted returns every row, ordered by key.
func (t *table[T]) sorted() []T { return slices.SortedFunc(slices.Values(t.all()), byKey) }

// where returns the rows that have a term, ordered by key.
func (t *table[T]) where(field, value string) []T {
	return slices.SortedFunc(maps.Values(t.index[term{field, value}]), byKey)
}

func (t *table[T]) count(field, value string) int { return len(t.index[term{field, value}]) }

func (t *table[T]) put(r T) {
	t.link(r)
	t.store.pending = append(t.store.pending, change[any]{t.name, r.key(), r})
}

func (t *table[T]) delete(id string) {
	t.unlink(id)
	t.store.pending = append(t.store.pending, change[any]{Table: t.name, ID: id})
}

func (t *table[T]) deleteWhere(field, value string) {
	for _, r := range t.where(field, value) {
		t.delete(r.key())
	}
}

func (t *table[T]) link(r T) {
	t.unlink(r.key())
	e := entry[T]{row: r}
	if r, ok := any(r).(indexed); ok {
		e.terms = r.terms()
	}
	if r, ok := any(r).(charged); ok {
		e.project, e.used = r.charge()
	}
	for _, term := range e.terms {
		if t.index[term] == nil {
			t.index[term] = map[string]T{}
		}
		t.index[term][r.key()] = r
	}
	for name, n := range e.used {
		t.store.used[allowance{e.project, name}] += n
	}
	t.entries[r.key()] = e
}

func (t *table[T]) unlink(id string) {
	e := t.entries[id]
	for _, term := range e.terms {
		delete(t.index[term], id)
		if len(t.index[term]) == 0 {
			delete(t.index, term)
		}
	}
	for name, n := range e.used {
		t.store.used[allowance{e.project, name}] -= n
	}
	delete(t.entries, id)
}

func (t *table[T]) replay(id string, saved json.RawMessage) error {
	if saved == nil {
		t.unlink(id)
		return nil
	}
	var r T
	if err := json.Unmarshal(saved, &r); err != nil {
		return err
	}
	t.link(r)
	return nil
}

func (t *table[T]) snapshot() []change[any] {
	changes := make([]change[any], 0, len(t.entries))
	for id, e := range t.entries {
		changes = append(changes, change[any]{t.name, id, e.row})
	}
	return changes
}

func byKey[T row](a, b T) int { return strings.Compare(a.key(), b.key()) }
