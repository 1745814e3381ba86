package setting

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// Digest returns a text that changes with the value's known parts, and shows none of
// them. A part that is empty counts as one that is not there.
func (r Reader) Digest() Text {
	data := pruned(r.data)
	if data == nil && !r.IsUnknown() {
		r.data, r.unknown = nil, object.Marks{}
		return Text{Mark: r.Mark()}
	}
	return Derived(digest(data), r.Mark())
}

func digest(data any) string {
	text, _ := json.Marshal(data) // it was decoded from JSON
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func pruned(data any) any {
	switch data := data.(type) {
	case []any:
		var kept []any
		for _, entry := range data {
			if entry = pruned(entry); entry != nil {
				kept = append(kept, entry)
			}
		}
		if kept == nil {
			return nil
		}
		return kept
	case map[string]any:
		kept := map[string]any{}
		for key, value := range data {
			if value = pruned(value); value != nil {
				kept[key] = value
			}
		}
		if len(kept) == 0 {
			return nil
		}
		return kept
	case string:
		if data == "" {
			return nil
		}
	}
	return data
}

// Placeholders returns a text that changes with the placeholders in the value. It is never empty.
func (r Reader) Placeholders() string {
	found := placeholders(nil, "", r.data, r.unknown)
	slices.Sort(found)
	return digest(found)
}

func placeholders(found []string, path string, data any, unknown object.Marks) []string {
	if !unknown.Any() {
		return found
	}
	switch data := data.(type) {
	case string:
		found = append(found, path+"="+data)
	case []any:
		for i, entry := range data {
			found = placeholders(found, path, entry, unknown.At(fmt.Sprint(i)))
		}
	case map[string]any:
		for key, value := range data {
			found = placeholders(found, path+"."+key, value, unknown.At(key))
		}
	}
	return found
}
