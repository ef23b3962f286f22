package reach

import (
	"bytes"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

type ansibleGroup struct {
	Hosts    map[string]ansibleHost  `yaml:"hosts"`
	Children map[string]ansibleGroup `yaml:"children,omitempty"`
}

type ansibleHost struct {
	Address   string             `yaml:"ansible_host,omitempty"`
	User      string             `yaml:"ansible_user,omitempty"`
	PrivateIP literal            `yaml:"slipway_private_ip,omitempty"`
	Labels    map[string]literal `yaml:"slipway_labels,omitempty"`
}

// literal is text that Ansible must not take for a template, which could run a command where the playbook runs.
type literal string

func (l literal) MarshalYAML() (any, error) {
	node := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: string(l)}
	// Only where it is needed: under that tag Ansible overlooks the quotes, and reads "1.10" as a number.
	if strings.ContainsAny(node.Value, "{#") {
		node.Tag = "!unsafe"
	}
	return node, nil
}

// Inventory returns a team's servers as an Ansible inventory in YAML. The caller authorizes.
func Inventory(db models.Reader, teamID string) ([]byte, error) {
	clouds, err := db.Clouds()
	if err != nil {
		return nil, err
	}
	var resources []*models.Resource
	for _, kind := range []spec.Kind{spec.KindServer, spec.KindPool, spec.KindEnvironment} {
		filter := models.ResourceFilter{Kind: kind, Paging: models.Paging{Limit: models.MaxLimit}}
		for more := true; more; more = filter.Cursor != "" {
			page, err := db.Resources(teamID, filter)
			if err != nil {
				return nil, err
			}
			resources, filter.Cursor = append(resources, page.Items...), page.Next
		}
	}
	var file bytes.Buffer
	encoder := yaml.NewEncoder(&file)
	encoder.SetIndent(2)
	err = encoder.Encode(map[string]ansibleGroup{"all": groupAll(resources, clouds)})
	return file.Bytes(), err
}

func groupAll(resources []*models.Resource, clouds models.Clouds) ansibleGroup {
	all := ansibleGroup{map[string]ansibleHost{}, map[string]ansibleGroup{}}
	byID := map[string]*models.Resource{}
	for _, r := range resources {
		byID[r.ID] = r
	}
	for _, server := range resources {
		login, ok := LoginTo(server, clouds)
		if !ok {
			continue
		}
		host := ansibleHost{login.Address, login.User, literal(server.Outputs["private_ip"]), map[string]literal{}}
		// It has the labels of its pool and its environment too, unless it has its own of that key.
		for r := server; r != nil; r = byID[r.ParentID] {
			if r != server {
				all.enrol(server.Name, string(r.Kind), r.Name)
			}
			for key, value := range r.Labels {
				if _, has := host.Labels[key]; !has {
					host.Labels[key] = literal(value)
					all.enrol(server.Name, "label", key, value)
				}
			}
		}
		all.Hosts[server.Name] = host
	}
	return all
}

var notInAGroupName = regexp.MustCompile(`[^\pL\pN]`)

// enrol puts a host in the group that the words name.
func (g ansibleGroup) enrol(host string, words ...string) {
	name := notInAGroupName.ReplaceAllString(strings.TrimSpace(strings.Join(words, " ")), "_")
	if g.Children[name].Hosts == nil {
		g.Children[name] = ansibleGroup{Hosts: map[string]ansibleHost{}}
	}
	g.Children[name].Hosts[host] = ansibleHost{}
}
