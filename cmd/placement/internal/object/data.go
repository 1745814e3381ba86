package object

import (
	"regexp"
	"strconv"
	"strings"
)

// Placeholder is what a renderer puts in place of a text that is not at hand. It is
// valid as a name and as a label, so that it survives templates and patches.
const Placeholder = "placement-unknown"

// cipher starts a value that SOPS has encrypted.
const cipher = "ENC["

// shortForms are the variables of envsubst, make, CI systems, secret stores and
// plain sed. None is valid as a name, a label or an amount. They count only in a text of
// one line, since scripts and configuration files have such signs of their own.
var shortForms = regexp.MustCompile(`\$[A-Za-z_]|\$\([A-Za-z_][\w.]*\)|<[A-Za-z_%][^<>]*>|#\{.+}|%\{.+}|\{%.+%}|\[\[.+]]|\(\([\w.-]+\)\)|` +
	`^(?:__\w+__|%+\w+%+|@+[\w.]+@+)$|^ref\+\w+://`)

const maxShortForm = 512

// IsPlaceholder reports whether a text stands for one that is not at hand: a
// variable, a template's action, a SOPS cipher or [Placeholder].
func IsPlaceholder(text string) bool {
	return strings.Contains(text, Placeholder) || strings.HasPrefix(text, cipher) || encloses(text, "${", "}") || encloses(text, "{{", "}}") ||
		len(text) <= maxShortForm && !strings.Contains(text, "\n") && (strings.ContainsAny(text, "$<{[(%@+") || strings.HasPrefix(text, "__")) && shortForms.MatchString(text)
}

func encloses(text, opening, closing string) bool {
	_, rest, found := strings.Cut(text, opening)
	return found && strings.Contains(rest, closing)
}

// Data decodes the object, and returns its unknown parts with the placeholders
// among them. A map with a placeholder for a key is unknown at that key. What
// Terraform has evaluated holds no placeholders.
func (o Object) Data() (data any, unknown Marks, err error) {
	if err := Decode(o.JSON, &data); err != nil {
		return nil, unknown, err
	}
	unknown.Set(o.Unknown)
	if o.Group != Terraform {
		unknown.Set(placeholdersIn(data))
	}
	return data, unknown, nil
}

func placeholdersIn(data any) (m Marks) {
	mark := func(step string, part Marks) { // Set would copy the part at each level
		if m.Parts == nil {
			m.Parts = map[string]Marks{}
		}
		m.Parts[step] = part
	}
	switch data := data.(type) {
	case string:
		m.Whole = IsPlaceholder(data)
	case []any:
		for i, entry := range data {
			if part := placeholdersIn(entry); part.Any() {
				mark(strconv.Itoa(i), part)
			}
		}
	case map[string]any:
		for key, value := range data {
			if IsPlaceholder(key) {
				mark(key, Marks{Whole: true})
			} else if part := placeholdersIn(value); part.Any() {
				mark(key, part)
			}
		}
	}
	return m
}
