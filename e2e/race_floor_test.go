package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// givens are the IDs that the peers are handed, and that Slipway finds by name.
type givens struct{ public, image, flavor any }

func lookUpGivens(c *cloud) givens {
	return givens{
		c.list("network", "/networks?name=public", "networks")[0]["id"],
		c.list("image", "/v2/images?name=debian-12", "images")[0]["id"],
		c.list("compute", "/flavors", "flavors", "m1.small")[0]["id"],
	}
}

// soon starts a step, and returns what waits for its result.
func soon(step func() string) func() string {
	var result string
	done := make(chan struct{})
	go func() {
		defer close(done)
		result = step()
	}()
	return func() string {
		<-done
		return result
	}
}

// floor makes bare API calls, as much in parallel as they can go, and stores nothing.
func floor(c *cloud) (up, down func()) {
	given := lookUpGivens(c)
	create := func(service, path, noun string, fields object) string {
		var reply map[string]struct{ ID string }
		c.call(http.MethodPost, service, path, object{noun: fields}, &reply)
		return path + "/" + reply[noun].ID
	}
	id := func(path string) string { return path[strings.LastIndex(path, "/")+1:] }
	neutron := func(noun string, fields func() object) func() string {
		return soon(func() string { return create("network", "/"+strings.ReplaceAll(noun, "_", "-")+"s", noun, fields()) })
	}
	drop := func(made func() string) func() string {
		return soon(func() string { return fmt.Sprint(c.call(http.MethodDelete, "network", made(), nil, nil)) })
	}
	var net, subnet, router, group func() string
	var ports, addresses [3]func() string
	var servers, volumes [3]string
	link := func(verb string) string {
		return fmt.Sprint(c.call(http.MethodPut, "network", router()+"/"+verb+"_router_interface", object{"subnet_id": id(subnet())}, nil))
	}

	up = func() {
		net = neutron("network", func() object { return object{} })
		subnet = neutron("subnet", func() object { return object{"network_id": id(net()), "cidr": "10.42.0.0/24", "ip_version": 4} })
		router = neutron("router", func() object { return object{"external_gateway_info": object{"network_id": given.public}} })
		group = neutron("security_group", func() object { return object{"name": "web"} })
		linked := soon(func() string { return link("add") })
		for _, port := range []int{22, 443} {
			defer neutron("security_group_rule", func() object {
				return object{"security_group_id": id(group()), "direction": "ingress", "protocol": "tcp",
					"port_range_min": port, "port_range_max": port, "remote_ip_prefix": "0.0.0.0/0"}
			})()
		}
		together(len(servers), func(n int) {
			ports[n] = neutron("port", func() object {
				subnet()
				return object{"network_id": id(net()), "security_groups": []string{id(group())}}
			})
			addresses[n] = neutron("floatingip", func() object {
				linked()
				return object{"floating_network_id": given.public, "port_id": id(ports[n]())}
			})
			volumes[n] = create("volumev3", "/volumes", "volume", object{"size": 1, "availability_zone": "zone-b"})
			servers[n] = create("compute", "/servers", "server", object{"name": "node", "flavorRef": given.flavor, "imageRef": given.image,
				"availability_zone": "zone-b", "networks": []object{{"port": id(ports[n]())}}})
			c.await("compute", servers[n], "server", "status", "ACTIVE")
			c.await("volumev3", volumes[n], "volume", "status", "available")
			create("compute", servers[n]+"/os-volume_attachments", "volumeAttachment", object{"volumeId": id(volumes[n])})
			c.await("volumev3", volumes[n], "volume", "status", "in-use")
			addresses[n]()
		})
	}
	down = func() {
		unrouted := soon(func() string {
			together(len(addresses), func(n int) { drop(addresses[n])() })
			link("remove")
			return drop(router)()
		})
		together(len(servers), func(n int) {
			c.call(http.MethodDelete, "compute", servers[n], nil, nil)
			c.await("compute", servers[n], "server", "status", gone)
			c.await("volumev3", volumes[n], "volume", "status", "available")
			c.call(http.MethodDelete, "volumev3", volumes[n], nil, nil)
			drop(ports[n])()
			c.await("volumev3", volumes[n], "volume", "status", gone)
		})
		defer drop(group)()
		unrouted()
		drop(net)()
	}
	return up, down
}

const gone = "gone"

// await reads an object twice a second, until a field of it is as wanted.
func (c *cloud) await(service, path, noun, field, wanted string) {
	c.tb.Helper()
	for giveUp := time.Now().Add(patience); ; <-time.After(500 * time.Millisecond) {
		status := c.statusOf(service, path, noun, field)
		if status == wanted {
			return
		}
		if strings.Contains(strings.ToUpper(status), "ERROR") || strings.Contains(status, "FAILED") || time.Now().After(giveUp) {
			c.tb.Fatalf("%s is %s, and not %s", path, status, wanted)
		}
	}
}

func (c *cloud) statusOf(service, path, noun, field string) string {
	c.tb.Helper()
	sent, err := http.NewRequestWithContext(c.tb.Context(), http.MethodGet, c.endpoints[service]+path, nil)
	must(c.tb, err)
	sent.Header.Set("X-Auth-Token", c.token)
	answer, err := http.DefaultClient.Do(sent)
	must(c.tb, err)
	defer answer.Body.Close()
	if answer.StatusCode == http.StatusNotFound {
		return gone
	}
	var reply map[string]object
	must(c.tb, json.NewDecoder(answer.Body).Decode(&reply))
	return fmt.Sprint(reply[noun][field])
}
