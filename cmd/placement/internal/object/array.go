package object

import (
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/placement/placement/impact"
)

// endArray tells objects, as jq prints them, from pools.
func (d *document) endArray() error {
	if d.streamed || d.list != nil {
		return d.passWaiting()
	}
	d.file.hasContent = true
	data, err := keepLast(d.joinWaiting())
	if err != nil {
		return &fault{d.line, err}
	}
	var entries []map[string]present
	if json.Unmarshal(data, &entries) == nil && slices.ContainsFunc(entries, func(e map[string]present) bool { return bool(e["metadata"]) }) {
		return d.passWaiting()
	}
	if isPools := arePools(entries); isPools || !d.file.found {
		return d.file.emit(Object{Type: PoolList, JSON: data, Origin: Origin{Line: d.line}}, isPools)
	}
	return nil
}

var poolFields = func() map[string]bool {
	fields := map[string]bool{}
	for field := range reflect.TypeFor[impact.Pool]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields[name] = true
	}
	return fields
}()

// arePools tells a list of pools from JSON patches, Ansible's tasks and the like.
// A misspelled field must not hide it.
func arePools(entries []map[string]present) bool {
	known, unknown := 0, 0
	for _, entry := range entries {
		if !entry["name"] {
			return false
		}
		for key := range entry {
			if !poolFields[key] {
				unknown++
			} else if key != "name" {
				known++
			}
		}
	}
	return len(entries) > 0 && known >= unknown
}
