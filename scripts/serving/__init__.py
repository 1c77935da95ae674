"""Benchmarks of `oracy serve` and `oracy monitor`. They talk only to a server of their own."""
