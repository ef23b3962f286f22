package openstack

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// bootableImages lists the active images by name, without kernels and ramdisks.
func (r *Region) bootableImages(ctx context.Context) ([]infra.Image, error) {
	const gib = 1 << 30
	listed, err := list[struct {
		ID, Name, Status string
		Size             int64
		VirtualSize      int64  `json:"virtual_size"`
		DiskFormat       string `json:"disk_format"`
		MinDisk          int    `json:"min_disk"`
		MinRAM           int    `json:"min_ram"`
		Distro           string `json:"os_distro"`
		User             string `json:"os_admin_user"`
	}](ctx, r, infra.Images, "images", "images", url.Values{"status": {"active"}, "limit": {"200"}}) // Glance's own page holds 25.
	if err != nil {
		return nil, err
	}
	images := []infra.Image{}
	for _, i := range listed {
		if i.Status != "active" || i.DiskFormat == "aki" || i.DiskFormat == "ari" {
			continue
		}
		images = append(images, infra.Image{
			ID: i.ID, Name: cmp.Or(i.Name, i.ID), MinRAMMB: i.MinRAM, Distro: i.Distro, User: i.User,
			MinDiskGB: max(i.MinDisk, int((max(i.Size, i.VirtualSize)+gib-1)/gib)),
		})
	}
	slices.SortFunc(images, func(a, b infra.Image) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.ID, b.ID))
	})
	return images, nil
}
