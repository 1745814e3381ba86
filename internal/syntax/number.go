package syntax

import "math"

// Int reads s as strconv.ParseInt(s, 10, 64) does. That function allocates
// its error, and matching must not allocate on labels that are not numbers.
func Int(s string) (n int64, ok bool) {
	limit, negative := uint64(math.MaxInt64), false
	if s != "" && (s[0] == '+' || s[0] == '-') {
		negative, s = s[0] == '-', s[1:]
	}
	if negative {
		limit++
	}
	var u uint64
	for i := range len(s) {
		digit := uint64(s[i] - '0')
		if digit > 9 || u > (limit-digit)/10 {
			return 0, false
		}
		u = u*10 + digit
	}
	if negative {
		u = -u
	}
	return int64(u), s != ""
}

// CanonicalInt is [Int] for the one spelling that strconv.FormatInt writes:
// no plus sign, no leading zero and no "-0".
func CanonicalInt(s string) (n int64, ok bool) {
	n, ok = Int(s)
	if !ok || s != "0" && (s[0] == '+' || s[0] == '0' || s[0] == '-' && s[1] == '0') {
		return 0, false
	}
	return n, true
}
