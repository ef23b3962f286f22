package openstack

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

var fetchedImageDriver = driver{
	service: infra.Images, watcher: infra.Images,
	create: fetchImage, update: describeImage, find: findImage, read: readImage, delete: deleteImage, marked: markedImages,
}

const fetchAdvice = "Nothing was kept. Check that the URL leads to the file itself, with no sign-in, and that the cloud can reach it: " +
	"Glance fetches it, not your browser. Then correct the URL, or retry."

// fetchImage takes two calls. An image that the second never reaches is seen as broken, and so is made anew.
func fetchImage(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.FetchedImage](o)
	body := fields{
		"name": o.markedName(), "visibility": "private", "container_format": "bare", "disk_format": p.DiskFormat,
		"min_disk": p.MinDiskGB, "min_ram": p.MinRAMMB, privateKey: "true",
	}.set("os_admin_user", p.User)
	var image glanceImage
	if err := r.call(ctx, infra.Images, http.MethodPost, "images", body, &image); err != nil || image.ID == "" {
		return infra.Seen{}, err
	}
	o.ID = image.ID
	err := r.call(ctx, infra.Images, http.MethodPost, "images/"+o.ID+"/import", fields{"method": fields{"name": "web-download", "uri": p.URL}}, nil)
	if err == nil {
		return o.busy(), nil
	}
	problem := *Classify(err)
	problem.Message = withoutQuery(problem.Message, p.URL)
	if problem.Class == Unknown {
		return infra.Seen{}, &problem
	}
	if _, err := deleteImage(ctx, r, o); forgiveAbsence(err) != nil {
		problem.Class = Unknown // so that it is searched for
	} else if problem.Class == Refused || problem.Class == NotFound {
		problem.Advice = "Nothing was kept. Check the host's name in the URL. The cloud's operator decides whether Glance may fetch " +
			"(web-download), and from which hosts and ports: usually only 80 and 443."
	}
	return infra.Seen{}, &problem
}

// seenFetched tells a fetch that has failed, which only puts the image back in the queue, from one that has yet to start.
func (i glanceImage) seenFetched(ctx context.Context, r *Region, p *infra.FetchedImage, seen infra.Seen) (infra.Seen, error) {
	seen.Differs = i.MinDisk != p.MinDiskGB || i.MinRAM != p.MinRAMMB || i.User != p.User
	if i.Status != "queued" && i.Status != "killed" {
		return seen, nil
	}
	type task struct{ Status, Message string }
	tasks, err := list[task](ctx, r, infra.Images, "images/"+i.ID+"/tasks", "tasks", nil) // not before Wallaby
	failed := slices.IndexFunc(tasks, func(t task) bool { return t.Status == "failure" })
	switch {
	case optional(err) != nil:
		return seen, err
	case failed >= 0:
		// These are its words for a 404 too, and would put the blame in the wrong place.
		why := strings.TrimPrefix(tidy(withoutQuery(tasks[failed].Message, p.URL)), "Task failed due to Internal Error")
		seen.Fault = "it could not fetch the file: " + cmp.Or(why, "it does not tell why")
	case i.Status == "queued" && (len(tasks) > 0 || i.ImportTask != ""):
		return seen, nil
	default:
		seen.Fault = "it did not fetch the file"
	}
	seen.Phase, seen.Advice = infra.Broken, fetchAdvice
	return seen, nil
}

// withoutQuery keeps the signature of a URL out of events and logs.
func withoutQuery(message, address string) string {
	if u, err := url.Parse(address); err == nil && u.RawQuery != "" {
		if before, _, found := strings.Cut(message, "?"+u.RawQuery[:1]); found {
			return before + "?…"
		}
	}
	return message
}

func describeImage(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.FetchedImage](o)
	var patch []fields
	for _, f := range []fields{{"path": "/min_disk", "value": p.MinDiskGB}, {"path": "/min_ram", "value": p.MinRAMMB}, {"path": "/os_admin_user", "value": p.User}} {
		patch = append(patch, f.set("op", "add")) // which also replaces
	}
	var image glanceImage
	if _, err := r.do(ctx, request{
		service: infra.Images, method: http.MethodPatch, url: "images/" + o.ID, body: patch,
		headers: map[string]string{"Content-Type": "application/openstack-images-v2.1-json-patch"},
	}, &image); err != nil {
		return infra.Seen{}, err
	}
	return image.seen(ctx, r, o)
}
