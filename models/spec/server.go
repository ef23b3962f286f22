package spec

import (
	"strings"
	"unicode/utf8"
)

const (
	maxServerLinks = 25
	// Nova takes 65,535 bytes of user data, in base64.
	maxUserData = 65535 / 4 * 3
)

// The values of a server's power. Its canonical form leaves Running out.
const (
	Running = "running"
	Stopped = "stopped"
	Shelved = "shelved"
)

// Server is a virtual machine.
type Server struct {
	Flavor         string   `json:"flavor" example:"m1.small" doc:"Its size, by name or ID"`
	Image          string   `json:"image,omitempty" example:"debian-12" doc:"What it boots, by name or ID: the team's image or snapshot, or else the cloud's image. Required without boot_volume"`
	Network        string   `json:"network" doc:"A network of the team"`
	SecurityGroups []string `json:"security_groups,omitempty" doc:"Security groups of the team; the project's default group unless set"`
	SSHKey         string   `json:"ssh_key,omitempty" doc:"An OpenSSH public key"`
	UserData       string   `json:"user_data,omitempty" secret:"true" doc:"A cloud-init file or script. Viewers never get it"`
	Zone           string   `json:"zone,omitempty" doc:"Unless set: that of its volumes, else the cloud's choice"`
	PublicIP       bool     `json:"public_ip,omitempty" doc:"Whether it has a public address"`
	Volumes        []string `json:"volumes,omitempty" doc:"Volumes of the team to attach"`
	Uses           []string `json:"uses,omitempty" doc:"Buckets and databases of the team that it is told how to reach"`
	BootDiskGB     int      `json:"boot_disk_gb,omitempty" minimum:"1" doc:"Boot from a volume of this size, which is deleted with the server"`
	BootVolume     string   `json:"boot_volume,omitempty" doc:"Boot from this volume of the team, which is kept when the server is deleted"`
	Power          string   `json:"power,omitempty" enum:"running,stopped,shelved" doc:"running unless set. A shelved one is put away with its disk, addresses and volumes, and frees its host"`

	FixedIP       string      `json:"fixed_ip,omitempty" example:"10.0.0.10" doc:"Its IPv4 address on its network; any free one unless set"`
	ExtraNetworks []Interface `json:"extra_networks,omitempty" doc:"More networks to join, with the same security groups"`
	Spread        string      `json:"spread,omitempty" doc:"A spread of the team, whose servers are kept on different hosts"`
}

// Kind implements Spec.
func (*Server) Kind() Kind { return KindServer }

// Links implements Spec.
func (s *Server) Links() []Link {
	links := s.networkLinks()
	if s.Spread != "" {
		links = append(links, Link{Field: "spread", Kind: KindSpread, Name: s.Spread})
	}
	for i, name := range s.SecurityGroups {
		links = append(links, Link{Field: indexed("security_groups", i), Kind: KindSecurityGroup, Name: name})
	}
	for i, name := range s.Volumes {
		links = append(links, Link{Field: indexed("volumes", i), Kind: KindVolume, Name: name, Exclusive: true})
	}
	for i, name := range s.Uses {
		links = append(links, Link{Field: indexed("uses", i), Kind: KindBucket, Or: KindDatabase, Name: name})
	}
	return append(links, s.sourceLinks()...)
}

// Validate implements Spec.
func (s *Server) Validate(report Report) {
	cloudName(report, "flavor", &s.Flavor, true)
	s.validateSource(report)
	cloudName(report, "zone", &s.Zone, false)
	s.validateNetworks(report)
	optionalName(report, "spread", &s.Spread)
	resourceNames(report, "security_groups", s.SecurityGroups, maxServerLinks)
	resourceNames(report, "volumes", s.Volumes, maxServerLinks)
	resourceNames(report, "uses", s.Uses, maxServerLinks)
	diskSize(report, "boot_disk_gb", s.BootDiskGB)
	if key, err := ParseSSHKey(s.SSHKey); err != nil {
		report("ssh_key", "%v", err)
	} else {
		s.SSHKey = key
	}
	s.validateUserData(report)
	switch s.Power = strings.ToLower(strings.TrimSpace(s.Power)); s.Power {
	case Running:
		s.Power = ""
	case "", Stopped, Shelved:
	default:
		report("power", "must be %s, %s or %s", Running, Stopped, Shelved)
	}
}

func (s *Server) validateUserData(report Report) {
	// Browsers and Windows editors add these, and a script does not start with either.
	s.UserData = strings.ReplaceAll(strings.TrimPrefix(s.UserData, "\ufeff"), "\r\n", "\n")
	switch {
	case strings.TrimSpace(s.UserData) == "":
		s.UserData = ""
	case len(s.UserData) > maxUserData:
		report("user_data", "is %d bytes long; the most that Nova takes is %d", len(s.UserData), maxUserData)
	case !utf8.ValidString(s.UserData):
		report("user_data", "must be text in UTF-8")
	}
}

// BootsFromVolume reports whether its system disk is Cinder's, and not its host's.
func (s *Server) BootsFromVolume() bool { return s.BootDiskGB > 0 || s.BootVolume != "" }
