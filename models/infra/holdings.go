package infra

// Holdings is what the portal's project has in one region, whoever made it.
type Holdings struct {
	// Networks also has those of others that the project's servers are on.
	Networks []HeldNetwork `json:"networks,omitempty"`
	Groups   []HeldGroup   `json:"groups,omitempty"`
	Volumes  []HeldVolume  `json:"volumes,omitempty"`
	Servers  []HeldServer  `json:"servers,omitempty"`
}

// Held is what all holdings have. Name is arbitrary text, and may be empty or repeat.
type Held struct {
	ID     string `json:"id"`
	Name   string `json:"name,omitempty"`
	Marker string `json:"marker,omitempty"`
	// Obstacle is why it cannot be adopted as it is now, if there is a reason.
	Obstacle string `json:"obstacle,omitempty"`
}

// HeldNetwork is a network. One with no BorrowOnly has a CIDR, and a Gateway if it has a router.
type HeldNetwork struct {
	Held
	// Foreign is another project's.
	Foreign bool `json:"foreign,omitempty"`
	// BorrowOnly is why it can only be used as it is, and never be one team's own.
	BorrowOnly string   `json:"borrow_only,omitempty"`
	CIDR       string   `json:"cidr,omitempty"`
	DNS        []string `json:"dns,omitempty"`
	// Gateway is the ID of the external network that its router leads to.
	Gateway      string `json:"gateway,omitempty"`
	SharedRouter bool   `json:"shared_router,omitempty"`
}

// HeldGroup is a security group.
type HeldGroup struct {
	Held
	// Default is the group that Neutron gives every project.
	Default bool       `json:"default,omitempty"`
	Rules   []HeldRule `json:"rules,omitempty"`
	// OddRules counts the rules that no spec can express.
	OddRules int `json:"odd_rules,omitempty"`
}

// HeldRule is a rule as Rule would put it, with the ID of its Remote group.
type HeldRule struct {
	Direction string `json:"direction"`
	Protocol  string `json:"protocol,omitempty"`
	FirstPort int    `json:"first_port,omitempty"`
	LastPort  int    `json:"last_port,omitempty"`
	CIDR      string `json:"cidr,omitempty"`
	Remote    string `json:"remote,omitempty"`
}

// HeldVolume is a volume that no server boots from.
type HeldVolume struct {
	Held
	SizeGB  int      `json:"size_gb"`
	Type    string   `json:"type,omitempty"`
	Zone    string   `json:"zone,omitempty"`
	Servers []string `json:"servers,omitempty"`
}

// HeldServer is a server. Flavor is a name, and Image an ID that is empty if the cloud does not know it.
type HeldServer struct {
	Held
	Flavor     string     `json:"flavor"`
	Image      string     `json:"image,omitempty"`
	Zone       string     `json:"zone,omitempty"`
	BootDiskGB int        `json:"boot_disk_gb,omitempty"`
	Ports      []HeldPort `json:"ports,omitempty"`
	// PublicKey is empty if the key pair KeyName is gone, or is another user's.
	KeyName   string `json:"key_name,omitempty"`
	PublicKey string `json:"public_key,omitempty"`
}

// HeldPort is a server's place on a network.
type HeldPort struct {
	Network  string   `json:"network"`
	Groups   []string `json:"groups,omitempty"`
	PublicIP bool     `json:"public_ip,omitempty"`
}
