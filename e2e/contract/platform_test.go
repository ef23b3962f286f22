package contract

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

// lookUp signs in anew and returns a service of the catalog.
func (c *cloud) lookUp(kind, region string) service {
	c.Helper()
	login := c.login(c.password(c.account.Password), c.scope(c.account.Project)).is(http.StatusCreated)
	for _, e := range login.find("token.catalog", "type", kind).items("endpoints") {
		if e.text("interface") == "public" && e.text("region_id") == region {
			return service{cloud: c, url: e.text("url")}.with("X-Auth-Token", login.token())
		}
	}
	c.Fatalf("no %s in %s", kind, region)
	return service{}
}

// asOperator is the same service with an admin's token.
func (s service) asOperator() service {
	s.cloud.Helper()
	return s.with("X-Auth-Token", s.cloud.admin().keystone.header["X-Auth-Token"])
}

// asStranger is the same service with a token of another project: on the lab, even an admin's.
func (s service) asStranger() service {
	c := s.cloud
	c.Helper()
	if !c.simulated() {
		return s.asOperator()
	}
	return s.with("X-Auth-Token", c.login(c.password(c.account.Password), c.scope("other")).is(http.StatusCreated).token())
}

func (c *cloud) simulated() bool { return strings.HasSuffix(c.account.URL, "/identity/v3") }

// send makes a call whose body is text.
func (s service) send(method, path, text string) reply {
	c := s.cloud
	c.Helper()
	req, err := http.NewRequestWithContext(context.WithoutCancel(c.Context()), method, s.url+path, strings.NewReader(text))
	if err != nil {
		c.Fatal(err)
	}
	req.Header.Set("Accept", "application/json")
	req.Header.Set("Content-Type", "text/plain")
	for name, value := range s.header {
		req.Header.Set(name, value)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		c.Fatal(err)
	}
	defer func() { _ = resp.Body.Close() }()
	raw, err := io.ReadAll(resp.Body)
	if err != nil {
		c.Fatal(err)
	}
	r := reply{t: c.T, call: method + " " + path, status: resp.StatusCode, header: resp.Header}
	if json.Unmarshal(raw, &r.body) != nil {
		r.body = string(raw)
	}
	return r
}

// reads checks a whole body that is no object.
func (r reply) reads(status int, want any) reply {
	r.t.Helper()
	if r.status != status || mismatches("body", r.body, want) != nil {
		r.t.Errorf("%s\nwant %d %v", r, status, want)
	}
	return r
}

// routedSubnet is a subnet of a new network, on a router to the public one.
func (c *cloud) routedSubnet() reply {
	c.Helper()
	subnet := c.subnet(c.network().id(), "10.8.0.0/24").is(http.StatusCreated)
	gateway := obj{"network_id": c.seededNetwork("public")}
	router := c.neutron.create("/routers", "router", obj{"name": c.name, "external_gateway_info": gateway}).is(http.StatusCreated)
	link := obj{"subnet_id": subnet.id()}
	c.Cleanup(func() { c.neutron.put(router.path+"/remove_router_interface", link) })
	c.neutron.put(router.path+"/add_router_interface", link).is(http.StatusOK)
	return subnet
}
