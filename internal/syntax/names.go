// Package syntax holds the byte-level rules of Kubernetes names and of our
// own text forms.
package syntax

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

// classify returns the alphabets that hold every byte of s, except that alnum
// stands for its two ends only. It looks at bytes in groups, the last of which
// may overlap the one before: that is quicker than a loop over the remainder.
func classify(s string) class {
	n := len(s)
	if n == 0 {
		return ^class(0)
	}
	ends := alphabets[s[0]] & alphabets[s[n-1]]
	c := ends
	switch {
	case n >= 8:
		c &= eight(s[n-8:])
		for ; len(s) > 8; s = s[8:] {
			c &= eight(s)
		}
	case n >= 4:
		c &= four(s) & four(s[n-4:])
	default:
		c &= alphabets[s[n/2]]
	}
	return c | ends&alnum
}

// four returns the alphabets that hold the first four bytes of s.
func four(s string) class {
	return alphabets[s[3]] & alphabets[s[2]] & alphabets[s[1]] & alphabets[s[0]]
}

func eight(s string) class {
	return four(s[4:8]) & four(s)
}

// isWord reports whether s is at most limit bytes of the alphabet c, with a
// letter or digit at each end if it has ends.
func isWord(s string, c class, limit int) bool {
	return len(s) <= limit && (c|alnum)&^classify(s) == 0
}

// IsKey reports whether s is the key of a label or taint: a name, optionally
// after a DNS subdomain and a slash.
func IsKey(s string) bool {
	if n, ok := scanSubdomain(s); ok && n < len(s) && s[n] == '/' {
		s = s[n+1:]
	}
	return s != "" && isWord(s, name, maxName)
}

// IsValue reports whether s is the value of a label or taint. It may be empty.
func IsValue(s string) bool {
	return isWord(s, name, maxName)
}

// IsDNSLabel reports whether s can name a namespace.
func IsDNSLabel(s string) bool {
	return s != "" && isWord(s, dnsLabel, maxName)
}

// IsSubdomain reports whether s can name a node or prefix a key. Unlike DNS,
// Kubernetes does not limit the length of the parts between dots.
func IsSubdomain(s string) bool {
	n, ok := scanSubdomain(s)
	return ok && n == len(s)
}

// scanSubdomain returns how many bytes at the start of s could be part of a
// subdomain, and whether they are one.
func scanSubdomain(s string) (n int, ok bool) {
	for ; n < len(s); n++ {
		if alphabets[s[n]]&dnsLabel != 0 {
			continue
		}
		if s[n] != '.' || n == 0 || n+1 == len(s) || alphabets[s[n-1]]&alphabets[s[n+1]]&alnum == 0 {
			break
		}
	}
	return n, 0 < n && n <= maxSubdomain && alphabets[s[0]]&alphabets[s[n-1]]&alnum != 0
}
