package infra

import "slices"

// Service is an OpenStack service. Calls are bounded, and polled, per service.
type Service string

// The services that Slipway calls.
const (
	Compute    Service = "compute"
	Networking Service = "network"
	Storage    Service = "volume"
	Images     Service = "image"
	Buckets    Service = "object-store"
	Databases  Service = "database"
	Balancers  Service = "load-balancer"
	DNS        Service = "dns"
	// Identity belongs to no region, and is reached where Slipway signs in.
	Identity Service = "identity"
)

// Services lists the services that a region may have.
var Services = []Service{Compute, Networking, Storage, Images, Buckets, Databases, Balancers, DNS}

var products = map[Service]string{
	Compute: "Nova", Networking: "Neutron", Storage: "Cinder", Images: "Glance",
	Buckets: "Swift", Databases: "Trove", Balancers: "Octavia", DNS: "Designate", Identity: "Keystone",
}

// Product is the name that operators know the service by.
func (s Service) Product() string { return products[s] }

// Inventory is what one region of a cloud offers to the portal's project.
type Inventory struct {
	Services []Service `json:"services"`
	// Unread holds the services that have never answered, so that their lists prove nothing.
	Unread      []Service         `json:"unread,omitempty"`
	Flavors     []Flavor          `json:"flavors"`
	Images      []Image           `json:"images"`
	Zones       []string          `json:"zones" doc:"Zones for servers"`
	VolumeZones []string          `json:"volume_zones"`
	VolumeTypes []string          `json:"volume_types"`
	Networks    []ExistingNetwork `json:"networks" doc:"Networks that Slipway did not make"`
	Providers   []string          `json:"providers,omitempty" doc:"Octavia's providers"`
	DNSZones    []string          `json:"dns_zones,omitempty" doc:"The project's zones in Designate"`
	// Routers is whether Neutron offers routers and floating addresses.
	Routers bool    `json:"routers"`
	Quotas  []Quota `json:"quotas"`
	// Datastores is empty where Trove withholds the list.
	Datastores   []Datastore `json:"datastores,omitempty" doc:"The database engines and their versions"`
	SwiftRefuses bool        `json:"swift_refuses,omitempty" doc:"Swift does not let Slipway into the portal's project"`
	// DefaultQuota is read only by an admin of the cloud.
	DefaultQuota map[string]int `json:"default_quota,omitempty" doc:"What a new project may hold; -1 is no limit"`
}

// Flavor is a size of server.
type Flavor struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	VCPUs  int    `json:"vcpus"`
	RAMMB  int    `json:"ram_mb"`
	DiskGB int    `json:"disk_gb" doc:"0 means that a server of this size needs boot_disk_gb"`
}

// Image is an active, bootable image.
type Image struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// MinDiskGB is the larger of the image's min_disk and its own size.
	MinDiskGB int    `json:"min_disk_gb"`
	MinRAMMB  int    `json:"min_ram_mb"`
	Distro    string `json:"distro,omitempty" doc:"The os_distro property"`
	User      string `json:"user,omitempty" doc:"The os_admin_user property"`
	// Own says what it is, such as "Snapshot of web", if it is a team's and not the cloud's.
	Own string `json:"-"`
}

// ExistingNetwork is a network that the project can see and that bears no Slipway marker.
type ExistingNetwork struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	External bool   `json:"external" doc:"Public addresses come from it"`
	Default  bool   `json:"default" doc:"The cloud's default external network"`
	Shared   bool   `json:"shared"`
	Own      bool   `json:"own" doc:"It belongs to the portal's project"`
	Routed   bool   `json:"routed" doc:"A router is seen on it"`
}

// Quota is one limit of the project. A Limit of -1 is none.
type Quota struct {
	Service Service `json:"service"`
	// Name is a key of quotaTerms.
	Name  string `json:"name"`
	Used  int    `json:"used"`
	Limit int    `json:"limit"`
}

// Knows reports whether the lists that come from a service can be trusted. It is false on nil.
func (inv *Inventory) Knows(service Service) bool {
	return inv != nil && !slices.Contains(inv.Unread, service)
}

// Lacks reports whether the region is known to have no such service.
func (inv *Inventory) Lacks(service Service) bool {
	return inv != nil && !slices.Contains(inv.Services, service)
}

// Add takes in what one service offers: nil if it has never answered.
func (inv *Inventory) Add(service Service, part *Inventory) {
	inv.Services = append(inv.Services, service)
	if part == nil {
		inv.Unread = append(inv.Unread, service)
		return
	}
	inv.Flavors = append(inv.Flavors, part.Flavors...)
	inv.Images = append(inv.Images, part.Images...)
	inv.Zones = append(inv.Zones, part.Zones...)
	inv.VolumeZones = append(inv.VolumeZones, part.VolumeZones...)
	inv.VolumeTypes = append(inv.VolumeTypes, part.VolumeTypes...)
	inv.Networks = append(inv.Networks, part.Networks...)
	inv.Providers = append(inv.Providers, part.Providers...)
	inv.DNSZones = append(inv.DNSZones, part.DNSZones...)
	inv.Quotas = append(inv.Quotas, part.Quotas...)
	inv.Datastores = append(inv.Datastores, part.Datastores...)
	inv.SwiftRefuses = inv.SwiftRefuses || part.SwiftRefuses
	inv.Routers = inv.Routers || part.Routers
	for key, limit := range part.DefaultQuota {
		if inv.DefaultQuota == nil {
			inv.DefaultQuota = map[string]int{}
		}
		inv.DefaultQuota[key] = limit
	}
}
