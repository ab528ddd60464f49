// Package bench has the measurements of the product as a whole.
//
// The benchmarks time whole trials, and peer/compare.py runs them beside the same
// work on the Python package windtunnel-bench. TestAccuracy prints how often the
// checks that read English are right about real conversations.
package bench
