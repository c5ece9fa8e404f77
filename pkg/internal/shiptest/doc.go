// Package shiptest tests what ships around the six programs: the wrapper, the
// installed files, the archives, the GitHub Action and the manual's examples.
package shiptest
