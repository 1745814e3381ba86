package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// A configModule is a module of a plan's configuration.
type configModule struct {
	Resources []struct {
		Address     string         `json:"address"`
		Expressions map[string]any `json:"expressions"`
	} `json:"resources"`
	Calls map[string]struct {
		Expressions map[string]any `json:"expressions"`
		Module      configModule   `json:"module"`
	} `json:"module_calls"`
}

// indexes matches what an instance's address has beyond that of its block.
var indexes = regexp.MustCompile(`\[(\d+|"([^"\\]|\\.)*")]`)

// blocks returns the blocks of the root module's resources and of those below it, by address.
func (m configModule) blocks() map[string]*object.Config {
	blocks := map[string]*object.Config{}
	m.addBlocks(blocks, "", nil)
	return blocks
}

// A scope holds a module's variables that may be unknown until the apply. One is true
// if it is made from a resource.
type scope map[string]bool

func (m configModule) addBlocks(blocks map[string]*object.Config, prefix string, s scope) {
	for _, r := range m.Resources {
		if r.Expressions != nil {
			blocks[prefix+r.Address] = s.block(r.Expressions)
		}
	}
	for name, call := range m.Calls {
		inner := scope{}
		for variable, expression := range call.Expressions {
			if refs := references(expression); !s.isFixed(refs) {
				inner[variable] = slices.ContainsFunc(refs, s.isResource)
			}
		}
		call.Module.addBlocks(blocks, prefix+"module."+name+".", inner)
	}
}

// block leaves out an attribute that is made only from constants: if that is unknown
// in the plan, it is null.
func (s scope) block(expressions map[string]any) *object.Config {
	c := &object.Config{Attributes: map[string]bool{}, Blocks: map[string][]*object.Config{}}
	for name, expression := range expressions {
		if list, nested := expression.([]any); nested {
			for _, entry := range list {
				inner, _ := entry.(map[string]any)
				c.Blocks[name] = append(c.Blocks[name], s.block(inner))
			}
		} else if refs := references(expression); !s.isFixed(refs) {
			c.Attributes[name] = slices.ContainsFunc(refs, s.isResource)
		}
	}
	return c
}

func references(expression any) (refs []string) {
	fields, _ := expression.(map[string]any)
	list, _ := fields["references"].([]any)
	for _, entry := range list {
		if ref, ok := entry.(string); ok {
			refs = append(refs, ref)
		}
	}
	return refs
}

// variableOf returns the variable that a reference starts from, or nothing.
func variableOf(ref string) string {
	name, isVariable := strings.CutPrefix(ref, "var.")
	if !isVariable {
		return ""
	}
	return name[:strings.IndexAny(name+".", ".[")]
}

func (s scope) isFixed(refs []string) bool {
	return !slices.ContainsFunc(refs, func(ref string) bool {
		_, varies := s[variableOf(ref)]
		return varies || variableOf(ref) == ""
	})
}

func (s scope) isResource(ref string) bool {
	root, _, _ := strings.Cut(ref, ".")
	return s[variableOf(ref)] || !slices.Contains([]string{"var", "local", "each", "count", "path", "terraform"}, root)
}
