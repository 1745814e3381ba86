// Package syntax holds the byte-level rules of Kubernetes names and of our
// own text forms.
package syntax

import "strings"

// The longest names that Kubernetes accepts, in bytes.
const (
	maxName      = 63
	maxSubdomain = 253
)

// A class is a set of alphabets, one bit each.
type class uint8

const (
	alnum     class = 1 << iota // A-Za-z0-9
	dnsLabel                    // a-z0-9-
	subdomain                   // a-z0-9-.
	name                        // A-Za-z0-9-._
	plain                       // A-Za-z0-9-._/
)

// alphabets gives the alphabets that each byte belongs to.
var alphabets = func() (table [256]class) {
	for members, c := range map[string]class{
		"abcdefghijklmnopqrstuvwxyz0123456789": alnum | dnsLabel | subdomain | name | plain,
		"ABCDEFGHIJKLMNOPQRSTUVWXYZ":           alnum | name | plain,
		"-":                                    dnsLabel | subdomain | name | plain,
		".":                                    subdomain | name | plain,
		"_":                                    name | plain,
		"/":                                    plain,
	} {
		for _, b := range []byte(members) {
			table[b] = c
		}
	}
	return table
}()

// within reports whether every byte of s is in the alphabet c.
func within(s string, c class) bool {
	t := &alphabets
	for ; len(s) >= 4; s = s[4:] {
		c &= t[s[0]] & t[s[1]] & t[s[2]] & t[s[3]]
	}
	for i := range len(s) {
		c &= t[s[i]]
	}
	return c != 0
}

// isWord reports whether s is 1 to limit bytes of the alphabet c, with a
// letter or digit at each end.
func isWord(s string, c class, limit int) bool {
	return s != "" && len(s) <= limit && alphabets[s[0]]&alphabets[s[len(s)-1]]&alnum != 0 && within(s, c)
}

// IsKey reports whether s is the key of a label or taint: a name, optionally
// after a DNS subdomain and a slash.
func IsKey(s string) bool {
	if i := strings.IndexByte(s, '/'); i >= 0 {
		return IsSubdomain(s[:i]) && isWord(s[i+1:], name, maxName)
	}
	return isWord(s, name, maxName)
}

// IsValue reports whether s is the value of a label or taint. It may be empty.
func IsValue(s string) bool {
	return s == "" || isWord(s, name, maxName)
}

// IsDNSLabel reports whether s can name a namespace.
func IsDNSLabel(s string) bool {
	return isWord(s, dnsLabel, maxName)
}

// IsSubdomain reports whether s can name a node or prefix a key. Unlike DNS,
// Kubernetes does not limit the length of the parts between dots.
func IsSubdomain(s string) bool {
	if !isWord(s, subdomain, maxSubdomain) {
		return false
	}
	for i := 1; i < len(s)-1; i++ {
		if s[i] == '.' && alphabets[s[i-1]]&alphabets[s[i+1]]&alnum == 0 {
			return false
		}
	}
	return true
}
