package web

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// draft is the order that a form stands for. Its first item is the form's own resource.
type draft struct {
	items []intake.Item
	// askedBy holds, for each item that is made on the way, the field that asked for it.
	askedBy []string
	// valueFields each hold a value of any shape, and take the faults that are anywhere in it.
	valueFields []string
	faults      models.Faults
	// newKeys and chosenKeys are the SSH keys that were given, and those that were picked.
	newKeys, chosenKeys []string
}

const ownItem = "resources[0]."

func (e *editor) draft() (*draft, error) {
	d := &draft{askedBy: []string{""}}
	item := intake.Item{Name: e.name(), Description: e.Get("description"), Labels: e.labels(d)}
	if e.stored != nil {
		item.IfMatch = e.etag()
	} else {
		item.IfNoneMatch, item.Cloud, item.Region, item.Identity = "*", e.cloud.Name, e.region, e.identity()
		item.ExpiresAt = e.or("expires_at", "")
	}
	d.items = []intake.Item{item}
	err := kindForms[e.kind].read(e, d)
	e.readCount(d)
	return d, err
}

// order returns copies, since intake tidies and adds to what it is given.
func (d *draft) order() intake.Order {
	return intake.Order{Items: slices.Clone(d.items), Faults: slices.Clone(d.faults)}
}

// addOnTheWay adds a new resource that a field asks for, and returns the free name that it got.
func (e *editor) addOnTheWay(d *draft, field, name string, s spec.Spec) (string, error) {
	name, err := e.freeStem(name, d.items)
	d.askedBy = append(d.askedBy, field)
	d.items = append(d.items, intake.Item{Name: name, Spec: s, Cloud: e.cloud.Name, Region: e.region, Identity: e.identity(), IfNoneMatch: "*"})
	return name, err
}

// gigabytes reads a size, which is 0 if the field is empty.
func (e *editor) gigabytes(d *draft, field string) int {
	text := strings.TrimSpace(strings.TrimSuffix(strings.ToUpper(e.or(field, "0")), "GB"))
	size, err := strconv.Atoi(text)
	if err != nil {
		d.faults.Add(ownItem+"spec."+field, "%q is not a whole number of gigabytes", infra.Clip(e.Get(field)))
	}
	return size
}

func (e *editor) labels(d *draft) map[string]string {
	return e.labelsIn(d, "labels", "labels", cmp.Or(e.stored, new(models.Resource)).Labels)
}

// labelsIn reads a "key=value" from each line. A line that was not touched keeps its very spaces.
func (e *editor) labelsIn(d *draft, field, at string, stored map[string]string) map[string]string {
	labels := map[string]string{}
	for line := range strings.Lines(e.Get(field)) {
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		if key = strings.TrimSpace(key); stored[key] != value {
			value = strings.TrimSpace(value)
		}
		if _, twice := labels[key]; twice {
			d.faults.Add(ownItem+at, "the key %q is given twice", infra.Clip(key))
		} else if key != "" || value != "" {
			labels[key] = value
		}
	}
	return labels
}

func (e *editor) setLabels(labels map[string]string) {
	e.Set("labels", strings.Join(labelLines(labels), "\n"))
}

func labelLines(labels map[string]string) (lines []string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		lines = append(lines, key+"="+labels[key])
	}
	return lines
}

// locate moves the faults of a refusal from their places in the order to the fields of the form.
func (d *draft) locate(err error) error {
	refusal, ok := errors.AsType[*models.Error](err)
	if !ok {
		return err
	}
	located := &models.Error{Code: refusal.Code, Message: refusal.Message}
	switch {
	case refusal.Code == models.CodeDestructiveChange:
		located.Message = "This change cannot be made in place, so nothing was changed. The plan says what would be lost: confirm it there to go ahead."
	case refusal.Code == models.CodePreconditionFailed && d.items[0].IfNoneMatch != "":
		located.Message = "That name is taken. Nothing was stored."
		located.Faults = []models.Fault{{Location: "name", Message: refusal.Message}}
	case refusal.Code == models.CodeLocked || refusal.Code == models.CodeExpired: // no field would mend it
	case refusal.Code == models.CodeLimitExceeded:
		for _, fault := range refusal.Faults {
			label := amountLabels[strings.TrimPrefix(fault.Location, "limits.")]
			located.Faults = append(located.Faults, models.Fault{Message: label + ": " + fault.Message + ". An admin of the portal can raise the team's limit"})
		}
	default:
		for _, fault := range refusal.Faults {
			placed, found := d.faultInValue(fault)
			if !found {
				placed.Location = d.fieldAt(fault.Location)
			}
			located.Faults = append(located.Faults, placed)
		}
	}
	return located
}

// fieldAt is empty for a location that no field stands for.
func (d *draft) fieldAt(location string) string {
	for i, field := range d.askedBy {
		path, ok := strings.CutPrefix(location, fmt.Sprintf("resources[%d].", i))
		path = strings.TrimPrefix(strings.TrimPrefix(path, "spec."), "server.")
		switch {
		case !ok || field == "" && slices.Contains([]string{"kind", "blueprint", "version", "parameters", "overrides"}, path):
		case field != "":
			return field
		case path == "cloud" || path == "region":
			return "location"
		case strings.HasPrefix(path, "rules[") || strings.HasPrefix(path, "quota.") || strings.HasPrefix(path, "autoscale."):
			return path
		case endpointField.MatchString(path):
			return endpointField.FindString(path)
		default: // one control holds a whole list or map
			return path[:strings.IndexAny(path+".", ".[")]
		}
	}
	return ""
}

// fieldLabel names a field in a list of faults, away from its own label.
func fieldLabel(name string) string {
	labels := map[string]string{
		"boot_disk_gb": "System disk", "cidr": "Address range", "dns": "DNS", "flavor": "Size", "size_gb": "Size",
		"ssh_key": "SSH key", "volume_gb": "New volume", "existing": "Shared network", "public_ip": "Public address",
		"public": "Public address", "internal": "Internal address", "hosts": "Host names", "targets": "Servers and pools", "target_port": "Servers' port",
		"url": "URL", "min_disk_gb": "Smallest disk", "min_ram_mb": "Least memory", "boot_volume": "Kept system disk", "keep_disk": "System disk",
		"fixed_ip": "Fixed address", "extra_networks": "More networks", "cidr_v6": "IPv6 range",
		"quota_gb": "Limit", "count": "How many", "expires_at": "Expires",
		"identity": "Project", "physical": "VLAN", "rotate_every": "Time between rotations", "rotation_overlap": "Overlap",
		"replicas": "Number of servers", "min": "Fewest servers", "max": "Most servers",
	}
	if key, ok := strings.CutPrefix(name, "quota."); ok {
		return amountLabels[key]
	}
	name = name[strings.LastIndex(name, ".")+1:]
	return cmp.Or(labels[name], capital(strings.ReplaceAll(name, "_", " ")))
}
