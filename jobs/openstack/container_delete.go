package openstack

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// One step of a purge deletes this many objects at most, so that a large bucket holds no worker for long.
const (
	bulkBatch   = 500
	singleBatch = 25
)

func deleteContainer(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	most := 1
	if o.Purge {
		most = bulkBatch
	}
	c, err := getContainer(ctx, r, o.ID, most)
	switch {
	case err != nil || !c.belongsTo(o):
		return gone, unsent(err)
	case len(c.objects) > 0 && !o.Purge:
		return gone, c.notEmpty()
	case len(c.objects) > 0:
		// A listing may lag, and name objects that have gone. Swift then says whether it is empty.
		if deleted, err := c.purge(ctx, r); err != nil {
			return gone, unsent(err) // the container itself is untouched
		} else if deleted > 0 {
			return gone, &Error{Class: Busy, Service: infra.Buckets, Message: "its objects are being deleted"}
		}
	}
	_, err = r.swift(ctx, request{method: http.MethodDelete, url: url.PathEscape(o.ID)}, nil)
	if is(err, Conflict) {
		e := *Classify(err)
		e.Message = "it still counts objects in the container, as it may for a while after they were deleted"
		err = &e
	}
	return gone, err
}

func (c container) notEmpty() error {
	holds := "1 object"
	if count, _ := strconv.Atoi(c.header.Get("X-Container-Object-Count")); count > 1 {
		holds = fmt.Sprintf("%d objects", count)
	}
	return &Error{Class: Conflict, Service: infra.Buckets, Message: "it holds " + holds +
		". Empty it or, to have Slipway delete what it holds, set purge_on_delete on the bucket and delete it again"}
}

// purge deletes the objects that were listed, or the first of them where Swift has no bulk delete.
func (c container) purge(ctx context.Context, r *Region) (deleted int, err error) {
	paths := make([]string, len(c.objects))
	for i, object := range c.objects {
		paths[i] = url.PathEscape(c.name) + "/" + url.PathEscape(object.Name)
	}
	// The answer is 200 whatever happens, or 204 where it was taken for a change of the account's metadata.
	var outcome struct {
		Status  string `json:"Response Status"`
		Deleted int    `json:"Number Deleted"`
	}
	_, err = r.swift(ctx, request{method: http.MethodPost, url: "?bulk-delete=true", text: strings.Join(paths, "\n")}, &outcome)
	if optional(err) != nil || outcome.Deleted > 0 || strings.HasPrefix(outcome.Status, "2") {
		return outcome.Deleted, err
	}
	// One by one, a refusal also comes with its reason.
	for _, path := range paths[:min(len(paths), singleBatch)] {
		if _, err := r.swift(ctx, request{method: http.MethodDelete, url: path}, nil); err == nil {
			deleted++
		} else if !is(err, NotFound) {
			return deleted, err
		}
	}
	return deleted, nil
}
