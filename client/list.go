package client

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"maps"
)

type page struct {
	Items []json.RawMessage `json:"items"`
	Next  string            `json:"next"`
}

// list reads a page only when the loop has come to it. An error is the last thing that it yields.
func list[T any](ctx context.Context, c *Client, first call) iter.Seq2[*T, error] {
	maps.DeleteFunc(first.query, func(_ string, values []string) bool { return len(values) == 0 || len(values) == 1 && values[0] == "" })
	return func(yield func(*T, error) bool) {
		call := first
		call.query = maps.Clone(first.query)
		for {
			page, _, err := fetch[page](ctx, c, call)
			if err == nil && page.Items == nil {
				err = errors.New("the answer is not one of Slipway's: it has no items")
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for _, text := range page.Items {
				if item, err := decode[T](text); !yield(item, err) || err != nil {
					return
				}
			}
			if page.Next == "" {
				return
			}
			call.query.Set("cursor", page.Next)
		}
	}
}

// Collect reads a whole list, or as far as its error.
func Collect[T any](list iter.Seq2[T, error]) ([]T, error) {
	var all []T
	for item, err := range list {
		if err != nil {
			return all, err
		}
		all = append(all, item)
	}
	return all, nil
}
