package infra

import "strings"

// Type is a sort of cloud object. Each has a Params struct here and a driver in jobs/openstack.
type Type string

// Params is everything that an object is made from. Equal params mean that there is nothing to do.
type Params interface {
	Type() Type
}

// Mutable is implemented by params that can change in place. Any other change replaces the object.
type Mutable interface {
	// CanUpdate reports whether an object made from `from`, of the same type, can take these params.
	CanUpdate(from Params, seen Facts) bool
}

// Ref names an object within a team, as "resource/key".
type Ref string

// NewRef names the object that has this key in this resource.
func NewRef(resource, key string) Ref { return Ref(resource + "/" + key) }

// Resource is the name of the resource that the object belongs to.
func (r Ref) Resource() string {
	name, _, _ := strings.Cut(string(r), "/")
	return name
}

// Facts is what was last seen of an object. A type fills in those that it has.
type Facts struct {
	Status   string `json:"status,omitempty"`
	Zone     string `json:"zone,omitempty"`
	Address  string `json:"address,omitempty"`
	SubnetID string `json:"subnet_id,omitempty"`
	// IPv6 and Openings are a port's. Only a sweep finds the latter.
	IPv6     string   `json:"ipv6,omitempty"`
	Openings Openings `json:"openings,omitempty"`
	// PortID and Provider are those of a load balancer. An association has the former too.
	PortID   string `json:"port_id,omitempty"`
	Provider string `json:"provider,omitempty"`
	// Parent is the ID of what it is reached through: a member's pool, a record's zone, a key's container, a snapshot's volume.
	Parent string `json:"parent,omitempty"`
	// Image is the ID of the image that it was made from.
	Image string `json:"image,omitempty"`
	// Gateway is the ID of a router's external network.
	Gateway string `json:"gateway,omitempty"`
	SizeGB  int    `json:"size_gb,omitempty"`
	// MinRAMMB is what an image needs, as its SizeGB is.
	MinRAMMB int `json:"min_ram_mb,omitempty"`
	// Region is a container's, and Version that of a database's engine.
	Region  string `json:"region,omitempty"`
	Version string `json:"version,omitempty"`
	// Segment is that of a physical network.
	Segment Segment `json:"segment,omitzero"`
	// TakesPort and TakesDisk are set on a server whose deletion may take its port or its system disk along.
	TakesPort bool `json:"takes_port,omitempty"`
	TakesDisk bool `json:"takes_disk,omitempty"`
	// Flavor is the size that a server was last brought to, as its params spell it.
	Flavor string `json:"flavor,omitempty"`
	// Step is the last call of an update that takes several, until that is over.
	Step string `json:"step,omitempty"`
	// Owed is set while the cloud waits for the next of those calls, as for a resize to be confirmed.
	Owed bool `json:"owed,omitempty"`
}

// Phase reduces each service's many statuses to the few that the loop acts on.
type Phase int

// The phases. The zero value is Busy, so that nothing is concluded by accident.
const (
	Busy Phase = iota
	// Partial lacks something that its create call sets last. That call may still be at work.
	Partial
	Ready
	Broken
	Gone
)

// Seen is one observation of an object.
type Seen struct {
	ID    string
	Phase Phase
	Facts Facts
	// Differs is set when the object is not as its params say.
	Differs bool
	// Midway is set when a step of an update is over, and the update is to be asked for the next.
	Midway bool
	// Revision changes whenever anything is done to a server.
	Revision string
	// Used is set when it may hold data that no lost create could have put there.
	Used bool
	// Shared is set when an object that is adopted also serves others.
	Shared bool
	// Fault is the cloud's own account of why the object is Broken.
	Fault string
	// Advice is the next step after that, where the cloud's operator is not the one to ask.
	Advice string
	// NoCapacity is set when the fault is that the cloud had no room.
	NoCapacity bool
}

// Marked is something in the cloud that bears a marker, of any installation.
type Marked struct {
	Type             Type
	ID, Name, Marker string
	Facts            Facts
}
