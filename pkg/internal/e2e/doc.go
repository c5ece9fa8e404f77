// Package e2e holds the tests that run whole pipelines against servers on loopback.
package e2e
