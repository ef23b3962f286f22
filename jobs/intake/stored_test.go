package intake

import (
	"encoding/json"
	"fmt"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm/schema"

	"github.com/slipway-portal/slipway/e2e/promised"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// records have columns of JSON.
var records = []any{
	models.ActionLog{}, models.Change{}, models.Cloud{}, models.Delivery{}, models.Hold{}, models.Holding{},
	models.Object{}, models.Offering{}, models.Request{}, models.Resource{}, models.Team{}, models.Ticket{}, models.Webhook{},
}

// storedTypes has all that is stored as JSON, by where it is stored.
func storedTypes(t *testing.T) map[string]reflect.Type {
	stored := map[string]reflect.Type{"holds.body": reflect.TypeFor[heldOrder](), "holds.plan": reflect.TypeFor[Plan]()}
	for _, record := range records {
		table, err := schema.Parse(record, new(sync.Map), schema.NamingStrategy{})
		if err != nil {
			t.Fatal(err)
		}
		for _, field := range table.Fields {
			if field.TagSettings["SERIALIZER"] == "json" {
				stored[table.Table+"."+field.DBName] = field.IndirectFieldType
			}
		}
	}
	for _, kind := range spec.Kinds() {
		stored["spec:"+string(kind)] = reflect.TypeOf(spec.New(kind)).Elem()
	}
	for _, sort := range infra.Types() {
		stored["params:"+string(sort)] = reflect.TypeOf(infra.NewParams(sort)).Elem()
	}
	for _, job := range []river.JobArgs{queue.RequestJob{}, queue.ObjectJob{}, queue.ChoreJob{}} {
		stored["job:"+job.Kind()] = reflect.TypeOf(job)
	}
	return stored
}

// To the letter, because digests of specs and params are stored too: another would roll every pool.
func TestPromisedJSONIsWrittenBackAsItWasRead(t *testing.T) {
	stored := storedTypes(t)
	var samples []string
	for place, of := range stored {
		sample := reflect.New(of)
		if of.Kind() == reflect.Struct {
			samples = append(samples, place+" "+promised.JSON(t, sample.Interface()))
		}
		fill(t, sample.Elem())
		samples = append(samples, place+" "+promised.JSON(t, sample.Interface()))
	}
	for _, line := range promised.Lines(t, "json", samples) {
		place, was, _ := strings.Cut(line, " ")
		if stored[place] == nil {
			t.Errorf("nothing reads %s any more", place)
			continue
		}
		value := reflect.New(stored[place]).Interface()
		if err := json.Unmarshal([]byte(was), value); err != nil {
			t.Errorf("%s: %v", place, err)
		} else if now := promised.JSON(t, value); now != was {
			t.Errorf("%s has changed (see docs/compatibility.md)\nwas %s\nnow %s", place, was, now)
		}
	}
}

// fill gives every stored field a value.
func fill(t *testing.T, v reflect.Value) {
	switch v.Interface().(type) {
	case time.Time:
		v.Set(reflect.ValueOf(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)))
		return
	case json.RawMessage:
		v.SetBytes([]byte("{}"))
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if tag := field.Tag.Get("json"); field.IsExported() && tag != "-" {
				if tag == "" && !field.Anonymous {
					t.Errorf("%v.%s is stored, and has no json tag", v.Type(), field.Name)
				}
				fill(t, value)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0))
	case reflect.Map:
		item := reflect.New(v.Type().Elem()).Elem()
		fill(t, item)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key").Convert(v.Type().Key()), item)
	case reflect.String, reflect.Interface:
		v.Set(reflect.ValueOf("a").Convert(v.Type()))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(1.5).Convert(v.Type()))
	}
}

// States, actions, tasks and the like are stored and served as they are spelt.
func TestPromisedWordsStay(t *testing.T) {
	var words []string
	for _, object := range slices.Concat(promised.Declarations(t, "../../models"), promised.Declarations(t, "../../models/infra")) {
		named, isNamed := object.Type().(*types.Named)
		if word, ok := object.(*types.Const); ok && isNamed && word.Val().Kind() == constant.String {
			words = append(words, fmt.Sprint(named.Obj().Name(), " ", word.Val()))
		}
	}
	promised.Keep(t, "words", words)
}

func TestEveryRecordWithJSONIsListed(t *testing.T) {
	for _, object := range promised.Declarations(t, "../../models") {
		_, isType := object.(*types.TypeName)
		listed := slices.ContainsFunc(records, func(record any) bool { return reflect.TypeOf(record).Name() == object.Name() })
		if embedded := object.Name() == "Lease"; isType && !embedded && !listed && strings.Contains(object.Type().Underlying().String(), "serializer:json") {
			t.Errorf("add %s to records", object.Name())
		}
	}
}
