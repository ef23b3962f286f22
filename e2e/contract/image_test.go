package contract

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
)

func TestFetchedImagesAndVolumeSnapshots(t *testing.T) {
	files := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/disk.raw" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(make([]byte, 512)) // so short that its length is sent, without which Glance fails
	}))
	t.Cleanup(files.Close)
	onBoth(t, func(c *cloud) {
		fetch := func(file, outcome string) (path string) {
			image := c.glance.post("/v2/images", obj{"name": c.name, "visibility": "private", "disk_format": "raw", "container_format": "bare"})
			path = "/v2/images/" + image.is(http.StatusCreated).has(obj{"status": "queued", "owner": c.project}).id()
			c.Cleanup(func() { c.glance.delete(path) })
			c.glance.get(path + "/tasks").has(obj{"tasks": arr{}})
			c.glance.post(path+"/import", obj{"method": obj{"name": "web-download", "uri": files.URL + file}}).is(http.StatusAccepted)
			c.until("the import to end in "+outcome, func() (reply, bool) {
				tasks := c.glance.get(path + "/tasks")
				return tasks, tasks.items("tasks")[0].text("status") == outcome
			})
			return path
		}
		volume := c.volume(obj{"availability_zone": "zone-b"}).is(http.StatusAccepted)
		c.glance.get(fetch("/disk.raw", "success")).has(obj{"status": "active"})
		failed := fetch("/missing.raw", "failure")
		c.glance.get(failed).has(obj{"status": "queued"})
		c.glance.get(failed + "/tasks").has(obj{"tasks": arr{obj{"message": "Task failed due to Internal Error"}}})
		c.glance.delete(failed).is(http.StatusNoContent)
		c.glance.get(failed).is(http.StatusNotFound)

		c.cinder.await(volume.path, "volume", "available")
		snapshot := c.cinder.create("/snapshots", "snapshot", obj{"volume_id": volume.id(), "force": true, "metadata": obj{"marker": c.name}}).
			is(http.StatusAccepted).has(obj{"status": "creating", "size": 1, "volume_id": volume.id()})
		c.cinder.await(snapshot.path, "snapshot", "available")
		c.cinder.get("/snapshots/detail?metadata="+url.QueryEscape(`{"marker":"`+c.name+`"}`)).find("snapshots", "id", snapshot.id())
		c.cinder.delete(volume.path).fault(http.StatusBadRequest, "have snapshots")
		c.volume(obj{"snapshot_id": snapshot.id(), "availability_zone": "zone-a"}).fault(http.StatusBadRequest, "same availability zone")
		c.cinder.remove(snapshot.path)
	})
}
