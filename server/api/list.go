package api

import "github.com/slipway-portal/slipway/models"

// Paging is the parameters that every list takes. It is exported because huma looks into no other
// embedded struct.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" default:"100" doc:"The most items to return. A page never has more than 500"`
	Cursor string `query:"cursor" doc:"The next of the page before"`
}

var errCursor = models.Invalid("cursor", "is not one that this list gave out; start again without it")

type list[V any] struct {
	Items []V     `json:"items"`
	Next  *string `json:"next" doc:"The cursor of the next page; null on the last"`
}

func listOf[T, V any](page models.Page[T], view func(T) V) *answer[list[V]] {
	return &answer[list[V]]{list[V]{Items: viewsOf(page.Items, view), Next: orNull(page.Next)}}
}

// viewsOf never returns nil, which would be written as null.
func viewsOf[T, V any](items []T, view func(T) V) []V {
	views := make([]V, len(items))
	for i, item := range items {
		views[i] = view(item)
	}
	return views
}
