package client

import "context"

// Connection is where and as whom to sign in to a server.
type Connection struct {
	received
	Address string `json:"address"`
	Public  bool   `json:"public"`
	// User is empty if the server's image names none. Command then has USER.
	User      string `json:"user"`
	Command   string `json:"command"`
	SSHConfig string `json:"ssh_config"`
}

// Connection is refused for a server that has no address yet.
func (t Team) Connection(ctx context.Context, server string) (*Connection, error) {
	connection, _, err := fetch[Connection](ctx, t.client, get("teams", t.name, "resources", server, "connection"))
	return connection, err
}

// Inventory reads the team's servers as an Ansible inventory, in YAML.
func (t Team) Inventory(ctx context.Context) ([]byte, error) {
	reply, err := t.client.do(ctx, get("teams", t.name, "inventory"))
	return reply.body, err
}

// Diagnosis says whether SSH to a server can work.
type Diagnosis struct {
	received
	// From is the address that the rules were held against. It is not sure if the cloud would see another.
	From       string `json:"from"`
	FromIsSure bool   `json:"from_is_sure"`
	// FirstWrong is the name of a check, or empty.
	FirstWrong string  `json:"first_wrong"`
	Checks     []Check `json:"checks"`
}

// Check is one thing that must hold for SSH to work.
type Check struct {
	Name string `json:"name"`
	// Verdict is fine, wrong or unsure.
	Verdict string `json:"verdict"`
	Finding string `json:"finding"`
	// Line is the line of the console log that shows it, if any.
	Line string `json:"line"`
	Fix  *Fix   `json:"fix"`
}

// Fix is what would put a check right.
type Fix struct {
	Summary  string `json:"summary"`
	Resource string `json:"resource"`
}

// Diagnosis goes by what was last read: see [ActionRefresh] and [ActionConsoleLog]. From is the IPv4
// address to connect from, and the caller's if empty.
func (t Team) Diagnosis(ctx context.Context, server, from string) (*Diagnosis, error) {
	call := get("teams", t.name, "resources", server, "diagnosis")
	if from != "" {
		call.query.Set("from", from)
	}
	diagnosis, _, err := fetch[Diagnosis](ctx, t.client, call)
	return diagnosis, err
}
