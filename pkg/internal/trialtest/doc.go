// Package trialtest tests plan --try-client, and compares the clients' profiles with their runs.
package trialtest
