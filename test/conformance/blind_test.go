//go:build conformance

package conformance

// blindSpot returns the evidence that an agent gives no way to get a checkpoint
// right, or nothing. Such a checkpoint is still run against the truth, and the
// table shows it, but it is not counted as wrong. With hooks off there are no excuses.
func blindSpot(mode, agent, checkpoint string) string {
	return map[[3]string]string{}[[3]string{mode, agent, checkpoint}]
}
