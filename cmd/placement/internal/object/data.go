package object

import (
	"encoding/json"
	"regexp"
	"strconv"
)

// Placeholder is what a renderer puts in place of a text that is not at hand. It is
// valid as a name and as a label, so that it survives templates and patches.
const Placeholder = "placement-unknown"

var placeholder = regexp.MustCompile(Placeholder + `|\$\{[^}]*}|\$\([A-Za-z_]\w*\)|\{\{.*}}|^ENC\[|^<[^<>]+>$|^\$[A-Za-z_]\w*$`)

// IsPlaceholder reports whether a text stands for one that is not at hand: a
// variable, a template's action, a SOPS cipher or [Placeholder].
func IsPlaceholder(text string) bool { return placeholder.MatchString(text) }

// Data decodes the object, and returns its unknown parts with the placeholders
// among them. A map with a placeholder for a key is unknown at that key. What
// Terraform has evaluated holds no placeholders.
func (o Object) Data() (data any, unknown Marks, err error) {
	if err := json.Unmarshal(o.JSON, &data); err != nil {
		return nil, unknown, err
	}
	unknown.Set(o.Unknown)
	if o.Group != Terraform {
		unknown.Set(placeholdersIn(data))
	}
	return data, unknown, nil
}

func placeholdersIn(data any) (m Marks) {
	switch data := data.(type) {
	case string:
		m.Whole = IsPlaceholder(data)
	case []any:
		for i, entry := range data {
			m.Set(placeholdersIn(entry), strconv.Itoa(i))
		}
	case map[string]any:
		for key, value := range data {
			m.Set(Marks{Whole: IsPlaceholder(key)}, key)
			m.Set(placeholdersIn(value), key)
		}
	}
	return m
}
