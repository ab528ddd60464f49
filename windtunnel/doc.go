// Package windtunnel is the vocabulary of Wind Tunnel, and its trial loop.
//
// Start with [Scenario]: what an agent is asked, the tools that it gets, and
// what it must and must not do. A test hands one to wttest.Run. A program that
// is no test calls [Run], or [ScoreTrace] for a trace that was saved earlier.
//
// Each trial leaves a [Trace], which is scored in four layers and gets a
// [Verdict]. PASS means that the agent did the right thing in an experiment
// that really took place, and FAIL that it did something wrong. Anything else
// is INVALID, and is never blamed on the agent.
//
// To reach an agent in a way that package runtimes does not offer, implement
// [Runtime]. [Toolset], [Listener], [StandIn] and [Store] are the sockets that
// packages mockmcp, mockmodel and store plug into; scenarios need none of them.
package windtunnel
