package syntax

import (
	"fmt"
	"strings"
	"unicode"
)

// BOM is the byte-order mark that some editors put at the start of a file.
const BOM = "\ufeff"

// WhyNotKey words the rule that s, refused by [IsKey], breaks.
func WhyNotKey(s string) string {
	prefix, rest, found := strings.Cut(s, "/")
	switch {
	case !found:
		return whyNotName("a key", s)
	case strings.Contains(rest, "/"):
		return "a key has at most one '/', as in example.com/name"
	case !IsSubdomain(prefix):
		return WhyNotSubdomain("the part before '/'", prefix)
	}
	return whyNotName("the part after '/'", rest)
}

// WhyNotValue words the rule that s, refused by [IsValue], breaks.
func WhyNotValue(s string) string {
	return whyNotName("a value", s)
}

// WhyNotDNSLabel words the rule that s, refused by [IsDNSLabel], breaks.
func WhyNotDNSLabel(subject, s string) string {
	return whyNotWord(subject, s, dnsLabel, "lower-case letters, digits and '-'", maxName)
}

// WhyNotSubdomain words the rule that s, refused by [IsSubdomain], breaks.
func WhyNotSubdomain(subject, s string) string {
	if s != "" && isWord(s, subdomain, maxSubdomain) {
		return subject + " needs a letter or digit on both sides of each '.'"
	}
	return whyNotWord(subject, s, subdomain, "lower-case letters, digits, '-' and '.'", maxSubdomain)
}

func whyNotName(subject, s string) string {
	return whyNotWord(subject, s, name, "letters, digits, '-', '_' and '.'", maxName)
}

func whyNotWord(subject, s string, c class, members string, limit int) string {
	for _, r := range s {
		if r > unicode.MaxASCII || alphabets[r]&c == 0 {
			return fmt.Sprintf("%s may hold only %s, not %s", subject, members, describe(r))
		}
	}
	switch {
	case s == "":
		return subject + " may not be empty"
	case len(s) > limit:
		return fmt.Sprintf("%s may be at most %d characters long, not %d", subject, limit, len(s))
	}
	return subject + " must start and end with a letter or digit"
}

// describe names r, in words where a reader could not see it.
func describe(r rune) string {
	switch {
	case string(r) == BOM:
		return "a byte-order mark"
	case unicode.IsSpace(r):
		return fmt.Sprintf("white space (%+q)", r)
	}
	return fmt.Sprintf("%+q", r)
}
