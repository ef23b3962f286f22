package openstack

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// bootableImages lists by name the active images that every team may use, without kernels and ramdisks.
func (r *Region) bootableImages(ctx context.Context) ([]infra.Image, error) {
	listed, err := listImages(ctx, r, url.Values{"status": {"active"}})
	if err != nil {
		return nil, err
	}
	images := []infra.Image{}
	for _, i := range listed {
		if i.Status != "active" || i.DiskFormat == "aki" || i.DiskFormat == "ari" || i.isPrivate() {
			continue
		}
		images = append(images, infra.Image{
			ID: i.ID, Name: cmp.Or(i.Name, i.ID), MinDiskGB: i.minDiskGB(), MinRAMMB: i.MinRAM, Distro: i.Distro, User: i.User,
		})
	}
	slices.SortFunc(images, func(a, b infra.Image) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.ID, b.ID))
	})
	return images, nil
}
