package infra

// QuotaKeys lists what a project's quota can limit, by the service that counts it.
var QuotaKeys = map[Service][]string{
	Compute: {"servers", "vcpus", "ram_gb"}, Storage: {"volume_gb"}, Networking: {"public_ips"},
}

// Disabled is the status of a project or a user that the cloud's operator has switched off.
const Disabled = "disabled"

// Project is a Keystone project.
type Project struct{}

// Type implements Params.
func (*Project) Type() Type { return "project" }

// ProjectAccess stands for Slipway's being able to work in a project, and is nothing in the cloud.
// All that is made in the project needs it, and it goes only once the project is empty.
type ProjectAccess struct{}

// Type implements Params.
func (*ProjectAccess) Type() Type { return "project_access" }

// User is a Keystone user. Its password is its row's secret, and is never handed out.
type User struct{}

// Type implements Params.
func (*User) Type() Type { return "user" }

// Grant gives a user a role in a project.
type Grant struct {
	Project Ref    `json:"project"`
	User    Ref    `json:"user"`
	Role    string `json:"role"`
}

// Type implements Params.
func (*Grant) Type() Type { return "role_grant" }

// Credential is an application credential. Of a resource's, the one with the highest Serial that is
// ready is handed out.
type Credential struct {
	User   Ref      `json:"user"`
	Roles  []string `json:"roles"`
	Serial int      `json:"serial"`
}

// Type implements Params.
func (*Credential) Type() Type { return "application_credential" }

// ServerGroup is a Nova server group that spreads its members over hosts: where it can or,
// if it is Strict, without exception.
type ServerGroup struct {
	Strict bool `json:"strict,omitempty"`
}

// Type implements Params.
func (*ServerGroup) Type() Type { return "server_group" }

// ProjectQuota is the limits that one service sets a project, keyed as in QuotaKeys.
type ProjectQuota struct {
	Service Service        `json:"service"`
	Project Ref            `json:"project"`
	Limits  map[string]int `json:"limits,omitempty"`
	// Released were once among the Limits, and go back to the cloud's defaults.
	Released []string `json:"released,omitempty"`
}

func blankQuota(service Service) func() Params {
	return func() Params { return &ProjectQuota{Service: service} }
}

// Type implements Params.
func (q *ProjectQuota) Type() Type { return Type(q.Service) + "_quota" }

// CanUpdate allows any limits.
func (*ProjectQuota) CanUpdate(Params, Facts) bool { return true }

// HasSecret reports whether an object of these params is made with a secret that Slipway chooses.
func HasSecret(params Params) bool {
	switch params.(type) {
	case *User, *Credential, *Container, *ContainerKey, *Database, *DatabaseLogin:
		return true
	default:
		return false
	}
}
