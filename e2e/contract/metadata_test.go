package contract

import (
	"net/http"
	"testing"
)

func TestAServersMetadata(t *testing.T) {
	onBoth(t, func(c *cloud) {
		_, create := c.serverOn()
		server := create(obj{"metadata": obj{"first": "1"}}).is(http.StatusAccepted)
		path := server.path + "/metadata"
		c.nova.await(server.path, "server", "ACTIVE")
		c.nova.post(path, obj{"metadata": obj{"uses-a": "2"}}).is(http.StatusOK).has(obj{"metadata": obj{"first": "1", "uses-a": "2"}})
		c.nova.post(path, obj{"metadata": obj{"a/b": "2"}}).fault(http.StatusBadRequest, "Invalid input")
		c.nova.get(path + "/first").has(obj{"meta": obj{"first": "1"}})
		c.nova.delete(path + "/first").is(http.StatusNoContent)
		c.nova.delete(path+"/first").fault(http.StatusNotFound, "Metadata item was not found")
	})
}
