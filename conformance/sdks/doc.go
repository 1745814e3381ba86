// Package sdks has no API. Its tests convert taints to and from the real types
// of cloud SDKs, and call no cloud.
package sdks
