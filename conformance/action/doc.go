// Package action tests the GitHub action at the top of the repository. It runs the
// action's steps as a runner would, against a stand-in for GitHub on loopback.
package action
