package infra

// FetchedImage is a Glance image that Glance fills from a URL.
type FetchedImage struct {
	URL        string `json:"url" secret:"query"`
	DiskFormat string `json:"disk_format"`
	MinDiskGB  int    `json:"min_disk_gb,omitempty"`
	MinRAMMB   int    `json:"min_ram_mb,omitempty"`
	User       string `json:"user,omitempty"`
}

// Type implements Params.
func (*FetchedImage) Type() Type { return "image" }

// CanUpdate allows anything but another file.
func (i *FetchedImage) CanUpdate(from Params, _ Facts) bool {
	was, ok := from.(*FetchedImage)
	return ok && was.URL == i.URL && was.DiskFormat == i.DiskFormat
}

// ServerImage is a Glance image that Nova fills from a server's own disk.
type ServerImage struct {
	Server Ref `json:"server"`
}

// Type implements Params.
func (*ServerImage) Type() Type { return "server_image" }

// VolumeImage is a Glance image of Disk, which Cinder fills from Copy, as it uploads no volume that is in use.
type VolumeImage struct {
	Disk Ref `json:"disk"`
	Copy Ref `json:"copy"`
}

// Type implements Params.
func (*VolumeImage) Type() Type { return "volume_image" }

// VolumeSnapshot is a Cinder snapshot.
type VolumeSnapshot struct {
	Volume Ref `json:"volume"`
}

// Type implements Params.
func (*VolumeSnapshot) Type() Type { return "volume_snapshot" }

// Clings reports whether the cloud refuses to delete what such an object was made from.
func Clings(params Params) bool {
	_, clings := params.(*VolumeSnapshot)
	return clings
}
