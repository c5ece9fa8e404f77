package verdict

import (
	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
)

// RunFaultWords says why a client's run shows nothing, and what to do about it.
func RunFaultWords(run *record.ClientRun) string {
	const look = "; probe --show-stderr shows what it printed"
	switch recipe := clients.Named(run.Client).Run; {
	case run.Fault == record.RunNotAllowed:
		return "running it needs --allow-exec"
	case run.Fault == record.RunNotInstalled && recipe == nil:
		return "this release cannot run it"
	case run.Fault == record.RunNotInstalled:
		return recipe.Program + " is not on PATH; install it with: " + recipe.Install()
	case run.Fault == record.RunNoServer:
		return "probe could not get through to the server either"
	case run.Fault == record.RunNotStarted:
		return "it could not be started" + look
	case run.Fault == record.RunExited:
		return "it exited before the trial was over" + look
	case run.Fault == record.RunTimeout:
		return "the trial timed out; --startup-timeout gives it longer"
	case run.Fault == record.RunNoControl:
		return "it lost a healthy server too, so this version may need another setup" + look
	case run.Fault == record.RunSignIn:
		return "the server asked it to sign in"
	case run.Fault == record.RunRelay:
		return "the relay refused a redirect, or something over its bounds"
	}
	return "the trial broke"
}
