// Package bench has the benchmarks of whole trials. peer/compare.py runs them
// beside the same work on the Python package windtunnel-bench.
package bench
