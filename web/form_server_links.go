package web

import (
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Values of the field "network" that make one. No name of a resource holds a colon.
const (
	privateNetwork = "new:private"
	sharedNetwork  = "shared:"
)

// What the first network and group that are made on the way are called.
const (
	usualNetworkName = "private-net"
	usualGroupName   = "allow-ssh"
)

// networkOptions lists the team's networks and then those that it could have, the likeliest first.
func (e *editor) networkOptions() (options []option) {
	var joined []string
	for _, r := range e.owned[networkList] {
		options = append(options, option{r.Name, r.Name + " (" + outline(r.Spec) + ")"})
		if network, ok := r.Spec.(*spec.Network); ok {
			joined = append(joined, network.Existing)
		}
	}
	private := option{privateNetwork, "A new private network"}
	if e.canRoute() {
		options = append(options, private)
	}
	for _, n := range e.sharedNetworks() {
		if !slices.Contains(joined, n.Name) && !slices.Contains(joined, n.ID) {
			name := nameOrID(n.Name, n.ID, "", e.offer.Network)
			options = append(options, option{sharedNetwork + name, name + " (shared network)"})
		}
	}
	if !e.canRoute() {
		options = append(options, private)
	}
	return options
}

// usualNetwork is the team's oldest sound network, or else the likeliest new one.
func (e *editor) usualNetwork() string {
	sound := slices.DeleteFunc(slices.Clone(e.owned[networkList]), func(r *models.Resource) bool { return !e.suggestible(r) })
	if len(sound) == 0 {
		return e.networkOptions()[len(e.owned[networkList])].value
	}
	return slices.MinFunc(sound, func(a, b *models.Resource) int { return a.CreatedAt.Compare(b.CreatedAt) }).Name
}

// suggestible is false for what has failed, and for an environment's part, since to use one ties the
// two together. That is so already for what is in the environment's own project.
func (e *editor) suggestible(r *models.Resource) bool {
	return r.State != models.ResourceFailed && (r.Part == "" || slices.ContainsFunc(e.owned[projectList], func(identity *models.Resource) bool {
		return identity.Name == e.project && identity.ParentID == r.ParentID
	}))
}

// networkToMake is nil if the chosen network is one of the team's.
func (e *editor) networkToMake() (name string, network *spec.Network) {
	if existing, ok := strings.CutPrefix(e.Get("network"), sharedNetwork); ok {
		return existing, &spec.Network{Existing: existing}
	}
	if e.Get("network") == privateNetwork {
		return usualNetworkName, &spec.Network{CIDR: e.freeRange(), Routed: new(e.canRoute())}
	}
	return "", nil
}

// offersPublicAddress is false where the chosen network is known to lead nowhere. A server that has
// an address is always offered it, so that it is never taken away unasked.
func (e *editor) offersPublicAddress() bool {
	_, network := e.networkToMake()
	for _, r := range e.owned[networkList] {
		if r.Name == e.Get("network") {
			network, _ = r.Spec.(*spec.Network)
		}
	}
	switch {
	case network == nil || storedSpec[spec.Server](e).PublicIP:
		return true
	case network.Routed != nil:
		return *network.Routed
	}
	existing, err := e.offer.Network(network.Existing)
	return e.canRoute() && (err != nil || existing.Routed || network.ExternalNetwork != "")
}

// sshGroup is the team's group that allows SSH and least besides, if it has one.
func (e *editor) sshGroup() (name string) {
	var fewest int
	for _, r := range e.owned[groupList] {
		group, ok := r.Spec.(*spec.SecurityGroup)
		if ok && e.suggestible(r) && slices.ContainsFunc(group.Rules, allowsSSH) && (name == "" || len(group.Rules) < fewest) {
			name, fewest = r.Name, len(group.Rules)
		}
	}
	return name
}

func allowsSSH(rule spec.Rule) bool {
	return rule.Direction == spec.Ingress && rule.Protocol == sshRule.Protocol && rule.Ports == sshRule.Ports && !rule.FromGroup()
}

// linkOptions lists those of a list that no other server holds.
func (e *editor) linkOptions(list *pickList) (options []option) {
	for _, r := range e.owned[list] {
		if holder, held := e.holders[r.Name]; !held || e.stored != nil && holder == e.stored.Name {
			about := outline(r.Spec)
			if r.Kind == spec.KindBucket {
				about = dotted("bucket", about)
			}
			if r.State == models.ResourceDeferred {
				about = dotted(about, "deferred")
			}
			options = append(options, option{r.Name, r.Name + " (" + about + ")"})
		}
	}
	return options
}

func (e *editor) networkSummary() string {
	name := strings.TrimPrefix(e.Get("network"), sharedNetwork)
	if name == privateNetwork {
		name = "New private network"
	}
	if e.Has("public_ip") && e.offersPublicAddress() {
		return dotted(name, "public address")
	}
	return dotted(name, "no public address")
}

func (e *editor) firewallSummary() string {
	groups := slices.Clone(e.Values["security_groups"])
	if e.Has("ssh_rule") {
		groups = append(groups, "SSH from anywhere")
	}
	if len(groups) == 0 {
		return "The project's default group"
	}
	return strings.Join(groups, ", ")
}

func (e *editor) storageSummary() string {
	disks := slices.Clone(e.Values["volumes"])
	if size := e.or("volume_gb", ""); size != "" {
		disks = append(disks, "New volume of "+size+" GB")
	}
	if e.Get("boot_volume") != "" || e.Has("keep_disk") {
		disks = append(disks, "System disk is kept")
	} else if size := e.or("boot_disk_gb", figure(e.neededBootDisk())); size != "" {
		disks = append(disks, "System disk of "+size+" GB")
	}
	if len(disks) == 0 {
		return "No volumes"
	}
	return strings.Join(disks, ", ")
}

// keySummary names a key by its comment, or else by its type.
func keySummary(text string) string {
	key, err := spec.ParseSSHKey(text)
	switch words := strings.SplitN(key, " ", 3); {
	case err != nil:
		return "Not a public key"
	case key == "":
		return "None"
	case len(words) == 3:
		return words[2]
	default:
		return words[0]
	}
}
