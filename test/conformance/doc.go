// Package conformance holds Heed's status against the real agents, in the
// situations where a status is most often wrong. The truth at each checkpoint
// comes from the scripted model and the agent's screen, never from Heed.
//
// The tests that run agents are behind the build tag conformance: `make conformance`
// runs them and prints the tables. AGENT, MODE and SITUATION narrow the run. The
// gate, which decides whether a run passes, needs no agent and has ordinary tests.
package conformance
