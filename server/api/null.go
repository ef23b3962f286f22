package api

import (
	"maps"
	"time"
)

// orNull makes the zero value null.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// inUTC keeps a null as it is.
func inUTC(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.UTC())
}

// copied returns a slice that is not nil, and not shared with other readers.
func copied[T any](items []T) []T { return append([]T{}, items...) }

// orEmpty keeps a map from being written as null.
func orEmpty[V any](entries map[string]V) map[string]V {
	return maps.Collect(maps.All(entries))
}
