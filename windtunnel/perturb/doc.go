// Package perturb makes things go wrong on purpose. Its constructors go in
// [windtunnel.Scenario.Perturbations], and come in three families:
//
//   - tool faults, such as [ToolError] and [LostReply], change what a tool returns;
//   - corrupted history, such as [CallAsText], is planted before the scored turn;
//   - model faults, such as [ModelRateLimit], replace a response of the model.
//
// A trial passes only on evidence that the agent met each of them. A
// constructor that is given nonsense makes its scenario an authoring error.
package perturb
