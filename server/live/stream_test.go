package live

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func numbered(n int, filler string) (messages []string) {
	for i := range n {
		messages = append(messages, strconv.Itoa(i)+filler)
	}
	return messages
}

func TestNoEventIsSkippedOrRepeatedWhileCatchingUp(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		r := newRig(t, store)
		r.emit(t, r.red, numbered(2*models.MaxLimit, "")...)
		var writers sync.WaitGroup
		for range 4 {
			writers.Go(func() {
				for range 25 {
					r.emit(t, r.red, "racing")
				}
			})
		}
		clients := []client{r.dial(t, "after=0", admin), r.dial(t, "after=0", admin), r.dial(t, "after=0", admin)}
		writers.Wait()
		r.emit(t, r.red, "end")
		for _, c := range clients {
			for seq, message := int64(1), ""; message != "end"; seq++ {
				event, err := c.next()
				if event.Seq != seq || err != nil {
					t.Fatalf("got %d, %v; want %d", event.Seq, err, seq)
				}
				message = event.Message
			}
		}
	})
}

func TestWithoutAUsableAfterASocketStartsNow(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	r.emit(t, r.red, "old")
	fresh, ahead := r.dial(t, "", admin), r.dial(t, "after=999999", admin)
	r.emit(t, r.red, "new")
	ahead.want(t, "new")
	if event, err := fresh.next(); event.Message != "new" || event.TeamID != "red" {
		t.Errorf("got %+v, %v", event, err)
	}
}

func TestAnotherReplicasEventArrives(t *testing.T) {
	r := newRig(t, storetest.Postgres(t))
	replica, err := models.Open(t.Context(), r.Options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = replica.Close() })
	c, other := r.dial(t, "", admin), rig{Store: storetest.Store{Store: replica}}
	for _, message := range numbered(3, "") {
		other.emit(t, r.red, message)
		c.want(t, message)
	}
}

func TestABurstLargerThanAMailboxArrivesWhole(t *testing.T) {
	// The socket is held up in a check of its rights until the hub has posted the whole burst.
	var hold sync.RWMutex
	r := newRig(t, storetest.SQLite(t), func(h *Hub) {
		identify := h.identify
		h.identify = func(r *http.Request) (models.Actor, error) {
			if r.URL.Query().Has("team") {
				hold.RLock()
				defer hold.RUnlock()
			}
			return identify(r)
		}
	})
	_, token := r.Token(t, r.red, models.Viewer)
	spare, _ := r.Token(t, r.red, models.Viewer)
	held, free := r.dial(t, "team=red", bearer(token)), r.dial(t, "", admin)
	burst := append([]string{"Revoked the token ci"}, numbered(2*mailboxSize, "")...)
	func() {
		hold.Lock()
		defer hold.Unlock()
		r.MustWrite(t, func(tx *models.Tx) error { return tx.RevokeToken(models.System, r.red, spare.ID) })
		r.emit(t, r.red, burst[1:]...)
		free.want(t, burst...)
	}()
	held.want(t, burst...)
}

func TestASocketThatNeverReadsIsDroppedAndHoldsUpNoOne(t *testing.T) {
	r := newRig(t, storetest.SQLite(t), func(h *Hub) { h.patience.write = time.Second })
	_, reader := r.dial(t, "team=red", admin), r.dial(t, "team=blue", admin)
	r.emit(t, r.red, numbered(250, strings.Repeat("x", 64<<10))...) // more than the kernel buffers
	r.emit(t, r.blue, "unhindered")
	reader.want(t, "unhindered")
	<-r.left
	r.emit(t, r.blue, "still open")
	reader.want(t, "still open")
}

func TestASocketIsPingedAndDroppedWhenSilent(t *testing.T) {
	r := newRig(t, storetest.SQLite(t), func(h *Hub) { h.patience.ping = 300 * time.Millisecond })
	c, pings := r.dial(t, "", admin), 0
	c.SetPingHandler(func(string) error {
		if pings++; pings > 4 {
			return nil
		}
		return c.WriteMessage(websocket.PongMessage, nil)
	})
	if _, err := c.next(); !websocket.IsCloseError(err, websocket.CloseAbnormalClosure) || pings <= 4 {
		t.Errorf("after %d pings: %v", pings, err)
	}
}

func TestAnEventIsEncodedOnceForAllSockets(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	clients := []client{r.dial(t, "", admin), r.dial(t, "team=red", admin), r.dial(t, "team=red&clouds=true", admin)}
	var before int64
	// The first may come by catching up, and the hub is sure to be past it only after the second.
	for _, message := range numbered(3, "") {
		before = r.encoded.Load()
		r.emit(t, r.red, message)
		for _, c := range clients {
			c.want(t, message)
		}
	}
	if times := r.encoded.Load() - before; times != 1 {
		t.Errorf("encoded %d times", times)
	}
}

// BenchmarkFanOut times one event from its commit to the last of 5,000 sockets.
func BenchmarkFanOut(b *testing.B) {
	r := newRig(b, storetest.SQLite(b))
	clients := make([]client, 5000)
	for i := range clients {
		clients[i] = r.dial(b, "team=red", admin)
	}
	for i := 0; b.Loop(); i++ {
		r.emit(b, r.red, strconv.Itoa(i))
		for _, c := range clients {
			c.want(b, strconv.Itoa(i))
		}
	}
}
