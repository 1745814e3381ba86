package helm

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
)

// maxRepeat limits the lists and texts that a template makes from a number.
const maxRepeat = 1 << 20

var errRepeat = fmt.Errorf("it is past the limit of %d repetitions", maxRepeat)

type certificate struct{ Cert, Key string }

// steady replaces the functions whose results differ from one call to the next,
// which would make a workload look edited, and bounds those that repeat.
var steady = func() template.FuncMap {
	repeat := func(n int, s string) (string, error) {
		if n > maxRepeat || n*len(s) > maxChartSize {
			return "", errRepeat
		}
		return strings.Repeat(s, max(n, 0)), nil
	}
	original := sprig.TxtFuncMap()
	untilStep := func(start, stop, step int) ([]int, error) {
		if step != 0 && (float64(stop)-float64(start))/float64(step) > maxRepeat {
			return nil, errRepeat
		}
		return original["untilStep"].(func(int, int, int) []int)(start, stop, step), nil
	}
	indent := func(n int, s string) (string, error) {
		if n > maxRepeat || n*strings.Count(s, "\n") > maxChartSize {
			return "", errRepeat
		}
		return original["indent"].(func(int, string) string)(n, s), nil
	}
	const pem = "-----BEGIN PLACEHOLDER-----\n-----END PLACEHOLDER-----\n"
	functions := template.FuncMap{
		"indent": indent,
		"nindent": func(n int, s string) (string, error) {
			text, err := indent(n, s)
			return "\n" + text, err
		},
		"repeat":      repeat,
		"untilStep":   untilStep,
		"until":       func(n int) ([]int, error) { return untilStep(0, n, max(-1, min(n, 1))) },
		"randNumeric": func(n int) (string, error) { return repeat(n, "1") },
		"randBytes": func(n int) (string, error) {
			text, err := repeat(n, "x")
			return base64.StdEncoding.EncodeToString([]byte(text)), err
		},
		"randInt":       func(least, _ int) int { return least },
		"shuffle":       func(s string) string { return s },
		"uuidv4":        func() string { return "00000000-0000-4000-8000-000000000000" },
		"now":           func() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) },
		"genPrivateKey": func(string) string { return pem },
		"keys": func(dicts ...map[string]any) []string {
			keys := []string{}
			for _, dict := range dicts {
				keys = append(keys, slices.Sorted(maps.Keys(dict))...)
			}
			return keys
		},
		"values": func(dict map[string]any) []any {
			values := []any{}
			for _, key := range slices.Sorted(maps.Keys(dict)) {
				values = append(values, dict[key])
			}
			return values
		},
	}
	for _, name := range []string{"randAlpha", "randAlphaNum", "randAscii"} {
		functions[name] = func(n int) (string, error) { return repeat(n, "x") }
	}
	for _, name := range []string{"bcrypt", "htpasswd", "encryptAES", "ago"} {
		functions[name] = func(...any) string { return "x" }
	}
	for _, name := range []string{"genCA", "genSelfSignedCert", "genSignedCert"} {
		functions[name] = func(...any) certificate { return certificate{pem, pem} }
		functions[name+"WithKey"] = functions[name]
	}
	return functions
}()

// SteadyFunctions returns the stand-ins for Sprig's functions that are random or unbounded.
func SteadyFunctions() template.FuncMap { return maps.Clone(steady) }
