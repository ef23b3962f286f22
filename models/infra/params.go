package infra

// blanks makes an empty Params of each type, for decoding.
var blanks = []func() Params{
	blank[Network], blank[BorrowedNetwork], blank[Subnet], blank[Router], blank[RouterInterface],
	blank[SecurityGroup], blank[Rule], blank[Port], blank[FloatingIP], blank[Association], blank[Interface],
	blank[Keypair], blank[Server], blank[Volume], blank[Attachment],
	blank[FetchedImage], blank[ServerImage], blank[VolumeImage], blank[VolumeSnapshot],
	blank[Container], blank[ContainerKey], blank[Database], blank[DatabaseLogin], blank[Directions],
	blank[Project], blank[ProjectAccess], blank[User], blank[Grant], blank[Credential], blank[ServerGroup],
	blank[Balancer], blank[Listener], blank[BalancerPool], blank[Monitor], blank[Member],
	blank[Record], blank[CatalogService], blank[CatalogEndpoint],
	blankQuota(Compute), blankQuota(Storage), blankQuota(Networking),
}

func blank[T any, P interface {
	*T
	Params
}]() Params {
	return P(new(T))
}

// NewParams returns empty params of the type, or nil if there is no such type.
func NewParams(t Type) Params {
	for _, build := range blanks {
		if params := build(); params.Type() == t {
			return params
		}
	}
	return nil
}

// Types lists the sorts of object.
func Types() (types []Type) {
	for _, build := range blanks {
		types = append(types, build().Type())
	}
	return types
}

// Network is a Neutron network. A Physical one is a VLAN, which the loop claims for it.
type Network struct {
	Physical bool `json:"physical,omitempty"`
}

// Type implements Params.
func (*Network) Type() Type { return "network" }

// BorrowedNetwork is someone else's network. It is read, and never made, changed or deleted.
type BorrowedNetwork struct {
	Name string `json:"name"`
}

// Type implements Params.
func (*BorrowedNetwork) Type() Type { return "existing_network" }

// Subnet is a Neutron subnet. In an IPv6 one, each port of the network has an address by SLAAC.
type Subnet struct {
	Network Ref      `json:"network"`
	CIDR    string   `json:"cidr"`
	DNS     []string `json:"dns,omitempty"`
}

// Type implements Params.
func (*Subnet) Type() Type { return "subnet" }

// Router is a Neutron router with a gateway. An empty External is the cloud's default.
type Router struct {
	External string `json:"external,omitempty"`
}

// Type implements Params.
func (*Router) Type() Type { return "router" }

// RouterInterface puts a subnet on a router.
type RouterInterface struct {
	Router Ref `json:"router"`
	Subnet Ref `json:"subnet"`
}

// Type implements Params.
func (*RouterInterface) Type() Type { return "router_interface" }

// SecurityGroup is a Neutron security group.
type SecurityGroup struct{}

// Type implements Params.
func (*SecurityGroup) Type() Type { return "security_group" }

// Rule is one rule of a security group. It has either a CIDR or a Remote group.
type Rule struct {
	Group     Ref    `json:"group"`
	Direction string `json:"direction"`
	Protocol  string `json:"protocol,omitempty"`
	FirstPort int    `json:"first_port,omitempty"`
	LastPort  int    `json:"last_port,omitempty"`
	CIDR      string `json:"cidr,omitempty"`
	Remote    Ref    `json:"remote,omitempty"`
}

// Type implements Params.
func (*Rule) Type() Type { return "security_group_rule" }

// Port is a server's place on a network. With no Groups it is in the project's default group.
type Port struct {
	Network Ref   `json:"network"`
	Groups  []Ref `json:"groups,omitempty"`
	// Address is the IPv4 address that it must have, if any.
	Address string `json:"address,omitempty"`
}

// Type implements Params.
func (*Port) Type() Type { return "port" }

// FloatingIP is the public address of a port, or of a balancer's. It comes from the gateway of Router or, without one,
// from External. With no Port it is only held, and an Association says where it leads.
type FloatingIP struct {
	Port     Ref    `json:"port,omitempty"`
	Router   Ref    `json:"router,omitempty"`
	External string `json:"external,omitempty"`
}

// Type implements Params.
func (*FloatingIP) Type() Type { return "floating_ip" }

// Keypair is an SSH public key in Nova.
type Keypair struct {
	PublicKey string `json:"public_key"`
}

// Type implements Params.
func (*Keypair) Type() Type { return "keypair" }

// Server is a Nova server. It boots from BootVolume or, without one, from Image.
type Server struct {
	Flavor   string `json:"flavor"`
	Image    string `json:"image"`
	Zone     string `json:"zone,omitempty"`
	UserData string `json:"user_data,omitempty" secret:"true"`
	// Power is empty for running.
	Power string `json:"power,omitempty"`
	// ConfigHash is that of its pool's spec, for its metadata.
	ConfigHash string `json:"config_hash,omitempty"`
	Port       Ref    `json:"port"`
	Keypair    Ref    `json:"keypair,omitempty"`
	Group      Ref    `json:"group,omitempty"`
	BootVolume Ref    `json:"boot_volume,omitempty"`
}

// Type implements Params.
func (*Server) Type() Type { return "server" }

// Volume is a Cinder volume: empty, or filled from Image or Snapshot, as its spec spells them.
type Volume struct {
	SizeGB     int    `json:"size_gb"`
	VolumeType string `json:"volume_type,omitempty"`
	Zone       string `json:"zone,omitempty"`
	Image      string `json:"image,omitempty"`
	Snapshot   string `json:"snapshot,omitempty"`
	// CopyOf is a snapshot of its own resource, whose size it takes.
	CopyOf Ref `json:"copy_of,omitempty"`
}

// Type implements Params.
func (*Volume) Type() Type { return "volume" }

// Attachment joins a volume to a server.
type Attachment struct {
	Server Ref `json:"server"`
	Volume Ref `json:"volume"`
}

// Type implements Params.
func (*Attachment) Type() Type { return "volume_attachment" }
